// The railway's sounds, made of oscillators and filtered noise.

export type Engine = "steam" | "diesel" | "none";

/** In hertz: a three-chime whistle, and a two-tone air horn. */
const CHORDS = { steam: [523, 659, 784], diesel: [311, 370] };
const METRES_A_CHUFF = 2.4;
const METRES_A_RAIL = 18;

export class Voices {
  readonly #audio: AudioContext;
  readonly #noise: AudioBuffer;
  readonly #rumble: GainNode;
  readonly #motor: OscillatorNode;
  readonly #motorLevel: GainNode;
  #travelled = 0;

  constructor(audio: AudioContext) {
    this.#audio = audio;
    this.#noise = new AudioBuffer({ length: audio.sampleRate * 2, sampleRate: audio.sampleRate });
    this.#noise.copyToChannel(
      Float32Array.from({ length: this.#noise.length }, () => Math.random() * 2 - 1),
      0,
    );

    const wheels = new AudioBufferSourceNode(audio, { buffer: this.#noise, loop: true });
    this.#rumble = this.#channel(wheels, "lowpass", 260);
    this.#motor = new OscillatorNode(audio, { type: "sawtooth", frequency: 40 });
    this.#motorLevel = this.#channel(this.#motor, "lowpass", 320);
    wheels.start();
    this.#motor.start();
  }

  /** Plays the next `seconds` of a train's running. Beats fall by distance, so they quicken with its speed. */
  run(engine: Engine, speed: number, seconds: number): void {
    const now = this.#audio.currentTime;
    const effort = Math.min(speed / 25, 1);
    this.#rumble.gain.setTargetAtTime(0.3 * Math.sqrt(effort), now, 0.2);
    this.#motor.frequency.setTargetAtTime(40 + 55 * effort, now, 0.3);
    this.#motorLevel.gain.setTargetAtTime(engine === "diesel" && speed > 0 ? 0.04 + 0.05 * effort : 0, now, 0.3);

    const from = this.#travelled;
    this.#travelled += speed * seconds;
    const every = (metres: number, play: (at: number) => void) => {
      for (let beat = Math.floor(from / metres) + 1; beat * metres <= this.#travelled; beat++) {
        play(now + (beat * metres - from) / speed);
      }
    };
    if (engine === "steam") every(METRES_A_CHUFF, (at) => this.#burst(at, 750, 0.3, 0.3 - 0.2 * effort));
    every(METRES_A_RAIL, (at) => {
      for (const delay of [0, Math.min(2.4 / speed, 0.4)]) this.#burst(at + delay, 1500, 0.18, 0.04);
    });
  }

  horn(engine: Engine, loudness: number): void {
    const now = this.#audio.currentTime;
    const steam = engine === "steam";
    for (const frequency of steam ? CHORDS.steam : CHORDS.diesel) {
      const pipe = new OscillatorNode(this.#audio, { type: steam ? "triangle" : "sawtooth" });
      // The pitch rises as the pressure does.
      pipe.frequency.setValueAtTime(frequency * 0.93, now).setTargetAtTime(frequency, now, 0.05);
      const { gain } = this.#channel(pipe, "lowpass", 1800);
      gain.setTargetAtTime(0.12 * loudness, now, 0.02).setTargetAtTime(0, now + 0.7, 0.07);
      pipe.start();
      pipe.stop(now + 1.3);
    }
    if (steam) this.#burst(now, 2600, 0.1 * loudness, 1);
  }

  /** Blades going over. */
  clunk(): void {
    this.#burst(this.#audio.currentTime, 900, 0.25, 0.05);
    this.#burst(this.#audio.currentTime + 0.12, 350, 0.6, 0.1);
  }

  /** Buffers meeting, and a hook dropping on its link. */
  clank(): void {
    const now = this.#audio.currentTime;
    this.#burst(now, 220, 0.8, 0.14);
    this.#burst(now + 0.09, 2400, 0.3, 0.06);
    // Iron rings at pitches that make no chord.
    for (const frequency of [617, 1130, 1873]) {
      const ring = new OscillatorNode(this.#audio, { frequency });
      const { gain } = this.#channel(ring, "lowpass", 3000);
      gain.setValueAtTime(0.09, now + 0.09).exponentialRampToValueAtTime(0.001, now + 0.45);
      ring.start(now + 0.09);
      ring.stop(now + 0.5);
    }
  }

  /** A rising chime, for a finished switch list. */
  fanfare(): void {
    this.#chime([523, 659, 784, 1047]);
  }

  /** The dispatcher's call, when an order is given or ends. */
  call(): void {
    this.#chime([880, 659, 880, 659]);
  }

  #chime(frequencies: number[]): void {
    for (const [index, frequency] of frequencies.entries()) {
      const at = this.#audio.currentTime + 0.3 + index * 0.13;
      const bell = new OscillatorNode(this.#audio, { type: "triangle", frequency });
      const { gain } = this.#channel(bell, "lowpass", 3000);
      gain.setValueAtTime(0.16, at).exponentialRampToValueAtTime(0.001, at + 0.9);
      bell.start(at);
      bell.stop(at + 1);
    }
  }

  #burst(at: number, frequency: number, level: number, seconds: number): void {
    const hiss = new AudioBufferSourceNode(this.#audio, { buffer: this.#noise });
    const { gain } = this.#channel(hiss, "bandpass", frequency);
    gain.setValueAtTime(level, at).exponentialRampToValueAtTime(0.001, at + seconds);
    hiss.start(at, Math.random(), seconds);
  }

  /** Leads a source through a filter to the speakers. It is silent until the gain is raised. */
  #channel(source: AudioNode, type: BiquadFilterType, frequency: number): GainNode {
    const level = new GainNode(this.#audio, { gain: 0 });
    const filter = new BiquadFilterNode(this.#audio, { type, frequency });
    source.connect(filter).connect(level).connect(this.#audio.destination);
    return level;
  }
}
