// Plays answers and recordings, and sends the microphone to the kiosk's own ears.
import { call } from "./api.js";

let context;
let playing;

export async function play(content) {
  context ??= new AudioContext();
  const buffer = await context.decodeAudioData(await content);
  hush();
  playing = new AudioBufferSourceNode(context, { buffer });
  playing.connect(context.destination);
  playing.start();
}

export const hush = () => playing?.stop();

/** Resolves with the reply once the question has ended, or with null if `signal` gives up first. */
export async function listen(visitor, onWords, signal) {
  hush();
  const listener = new AudioContext();
  let stream;
  try {
    await listener.audioWorklet.addModule("/sound-tap.js");
    await call("listen", { rate_hz: listener.sampleRate, ...visitor });
    const audio = { echoCancellation: false, noiseSuppression: false, autoGainControl: false };
    stream = await navigator.mediaDevices.getUserMedia({ audio }).catch(() => {
      throw new Error("There is no microphone, or the browser may not use it.");
    });
    const tap = new AudioWorkletNode(listener, "tap", { numberOfOutputs: 0, channelCount: 1, channelCountMode: "explicit" });
    const periods = [];
    let arrived;
    tap.port.onmessage = ({ data }) => {
      periods.push(data);
      arrived?.();
    };
    signal.onabort = () => arrived?.();
    listener.createMediaStreamSource(stream).connect(tap);
    onWords("");
    while (!signal.aborted) {
      if (!periods.length) await new Promise((resolve) => (arrived = resolve));
      const result = await call("hear", { sound: await asBase64(periods.splice(0, 150)) });
      if (result.reply) return result;
      onWords(result.partial);
    }
    return null;
  } finally {
    stream?.getTracks().forEach((track) => track.stop());
    listener.close();
  }
}

async function asBase64(periods) {
  const bytes = new Uint8Array(await new Blob(periods).arrayBuffer());
  return btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
}
