// Runs on the browser's sound thread, and gathers the microphone's samples into periods of about 32 ms.
const BLOCK = 128;
const PERIOD = BLOCK * Math.round((0.032 * sampleRate) / BLOCK);

class Tap extends AudioWorkletProcessor {
  period = new Float32Array(PERIOD);
  filled = 0;

  process([[samples]]) {
    if (samples) {
      this.period.set(samples, this.filled);
      this.filled = (this.filled + BLOCK) % PERIOD;
      if (!this.filled) this.port.postMessage(this.period);
    }
    return true;
  }
}

registerProcessor("tap", Tap);
