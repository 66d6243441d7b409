// Drives a train until something stops it, and then back again. Ctrl-C brakes it.
// Node.js 20 needs `--experimental-websocket`.

const USAGE = "usage: shuttle.mjs LINK TRAIN, with an invitation's link, or a layout's link and HIGHBALL_TOKEN";
const SPEED = 8; // metres a second

function fail(reason) {
  console.error(reason);
  process.exit(1);
}

/** Makes the bot a member, and gives its token. */
async function acceptInvitation(server, secret) {
  const response = await fetch(`${server}/api/v1/invitations/accept`, {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify({ secret, name: "Shuttle" }),
  }).catch(() => fail(`no connection to ${server}`));
  const answer = await response.json();
  if (!response.ok) fail(answer.detail);
  console.log(`Joined. To be the same member next time, set HIGHBALL_TOKEN=${answer.token}`);
  return answer.token;
}

const [link = "", train] = process.argv.slice(2);
const [server, fragment] = link.split("/#");
const { layout, invite } = Object.fromEntries(new URLSearchParams(fragment));
if (!train || !layout || !(process.env.HIGHBALL_TOKEN || invite)) fail(USAGE);
const token = process.env.HIGHBALL_TOKEN || (await acceptInvitation(server, invite));

const socket = new WebSocket(`${server.replace("http", "ws")}/api/v1/layouts/${layout}/ws`);
const send = (message) => socket.send(JSON.stringify(message));
// Closing with 1000 brakes the train and frees it.
const leave = () => socket.close(1000);
let speed = SPEED;

socket.onopen = () => send({ type: "hello", token, frames: "none", axles: false });
socket.onmessage = ({ data }) => {
  const message = JSON.parse(data);
  if (message.type === "welcome") {
    send({ type: "throttle", train, speed });
  } else if (message.type === "trainBlocked" && message.train === train) {
    console.log(speed > 0 ? "Out:" : "Back:", message.blocked.detail);
    send({ type: "stop", train });
    if (speed < 0) return leave();
    speed = -SPEED;
    send({ type: "throttle", train, speed });
  } else if (message.type === "goodbye" || (message.type === "reply" && !message.ok)) {
    fail(message.detail);
  }
};
socket.onerror = () => fail(`no connection to ${server}`);
socket.onclose = ({ wasClean }) => wasClean || fail(`no connection to ${server}`);
process.once("SIGINT", leave);
