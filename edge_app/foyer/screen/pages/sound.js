// For `foyer demo`: lends the kiosk this browser's microphone and speakers. The other end is browser_sound.py.
import { pageTime } from "./link.js";

const VOICE_RATE_HZ = 22050; // Piper's; pieces that need no resampling join without a click
const HEADER_BYTES = 12;
const JOIN_S = 0.03;
const RETRY_MS = 1000;
const REPLACED = 4000;

const speakers = new AudioContext({ sampleRate: VOICE_RATE_HZ, latencyHint: "interactive" });
const listener = new AudioContext();
const playing = new Set();
let playedUntil = 0;
let socket;
let stream;
let trouble = "waiting";

// A browser holds sound back until the page is touched, or has the microphone.
const resume = () => [speakers, listener].forEach((context) => context.resume());
for (const name of ["click", "keydown"]) addEventListener(name, resume, { capture: true });
for (const context of [speakers, listener]) context.onstatechange = report;
await listener.audioWorklet.addModule("/sound-tap.js");
const tap = new AudioWorkletNode(listener, "tap", { numberOfOutputs: 0, channelCount: 1, channelCountMode: "explicit" });
tap.port.onmessage = ({ data }) => !trouble && transmit(data);
navigator.mediaDevices.ondevicechange = () => trouble && openMicrophone();
connect();
openMicrophone();

function connect() {
  socket = new WebSocket(`ws://${location.host}/sound`);
  socket.binaryType = "arraybuffer";
  socket.onopen = report;
  socket.onmessage = ({ data }) => (data.byteLength ? play(data) : stop());
  socket.onclose = ({ code }) => {
    stop();
    if (code === REPLACED) stream?.getTracks().forEach((track) => track.stop());
    else setTimeout(connect, RETRY_MS);
  };
}

function transmit(content) {
  if (socket?.readyState === WebSocket.OPEN) socket.send(content);
}

function report() {
  const paused = listener.state !== "running" && "paused";
  const latency = speakers.baseLatency + (speakers.outputLatency ?? 0);
  transmit(JSON.stringify({ rate_hz: listener.sampleRate, latency_s: latency, trouble: trouble || paused || null }));
}

async function openMicrophone() {
  try {
    // Raw, as on the kiosk: the recognisers do better without a telephone's processing.
    const audio = { echoCancellation: false, noiseSuppression: false, autoGainControl: false };
    stream = await navigator.mediaDevices.getUserMedia({ audio });
    stream.getTracks()[0].onended = openMicrophone;
    listener.createMediaStreamSource(stream).connect(tap);
    trouble = null;
    resume();
  } catch (error) {
    trouble = error.name === "NotAllowedError" ? "refused" : "missing";
  }
  report();
}

function play(data) {
  if (speakers.state !== "running") return;
  const header = new DataView(data);
  const samples = Float32Array.from(new Int16Array(data, HEADER_BYTES), (sample) => sample / 32768);
  const buffer = new AudioBuffer({ length: samples.length, sampleRate: header.getUint32(8, true) });
  buffer.copyToChannel(samples, 0);
  const { contextTime, performanceTime } = speakers.getOutputTimestamp();
  const due = contextTime + (pageTime(header.getFloat64(0, true)) - performanceTime) / 1000;
  const start = due < playedUntil + JOIN_S ? playedUntil : due;
  const source = new AudioBufferSourceNode(speakers, { buffer });
  source.onended = () => playing.delete(source);
  source.connect(speakers.destination);
  source.start(start);
  playing.add(source);
  playedUntil = Math.max(start, speakers.currentTime) + buffer.duration;
  report();
}

function stop() {
  for (const source of playing) source.stop();
  playedUntil = 0;
}
