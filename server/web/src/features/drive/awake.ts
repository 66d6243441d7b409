// Keeps the screen on while the member drives: a phone that sleeps loses its socket, and its train brakes.

/** Returns the switch. */
export function wakeLock(signal: AbortSignal): (wanted: boolean) => void {
  const hold = "wakeLock" in navigator ? holdLock : playSilentFilm;
  let wanted = false;
  let held: AbortController | undefined;

  function update() {
    // Browsers take the lock from a hidden page, so it is asked for anew each time that the page shows.
    const needed = wanted && !document.hidden && !signal.aborted;
    if (needed === (held !== undefined)) return;
    held?.abort();
    held = needed ? new AbortController() : undefined;
    const attempt = held;
    // A browser may refuse until the page has been touched, so it is asked again at the next touch.
    const letGo = () => {
      attempt?.abort();
      if (held === attempt) held = undefined;
    };
    if (attempt) hold(attempt.signal).catch(letGo);
  }
  for (const type of ["visibilitychange", "pointerup", "keydown"]) document.addEventListener(type, update, { signal });
  signal.addEventListener("abort", update);
  return (now) => {
    wanted = now;
    update();
  };
}

async function holdLock(until: AbortSignal): Promise<void> {
  const lock = await navigator.wakeLock.request("screen");
  if (until.aborted) await lock.release();
  else until.addEventListener("abort", () => lock.release());
}

/** Over plain HTTP there is no wake lock, but browsers stay awake for a video that has a sound track. */
async function playSilentFilm(until: AbortSignal): Promise<void> {
  const picture = Object.assign(document.createElement("canvas"), { width: 2, height: 2 });
  const brush = picture.getContext("2d");
  const audio = new AudioContext();
  const [silence, sound] = [new ConstantSourceNode(audio, { offset: 0 }), audio.createMediaStreamDestination()];
  // WebKit never starts a video whose sound track has no source.
  silence.connect(sound);
  silence.start();
  void audio.resume();
  const tracks = [...picture.captureStream().getTracks(), ...sound.stream.getTracks()];
  const film = Object.assign(document.createElement("video"), {
    className: "film",
    playsInline: true,
    ariaHidden: "true",
  });
  film.srcObject = new MediaStream(tracks);
  document.body.append(film);
  brush?.fillRect(0, 0, 2, 2);
  const timer = setInterval(() => brush?.fillRect(0, 0, 2, 2), 1000);
  until.addEventListener("abort", () => {
    clearInterval(timer);
    film.remove();
    void audio.close();
  });
  await film.play();
}
