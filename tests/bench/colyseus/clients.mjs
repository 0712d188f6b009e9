// Starts server.mjs, fills its rooms, and prints what it cost. One client of each room decodes the
// state, as a check; the other seven drop their patches, to leave the cores to the server.
// Usage: node clients.mjs ROOMS SETTLE_SECONDS SECONDS number|int16
import { fork } from 'node:child_process';
import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { Client } from '@colyseus/sdk';

const PLAYERS = 8;
const [rooms, settleSeconds, seconds] = process.argv.slice(2, 5).map(Number);
const server = fork('./server.mjs', [process.argv[5]], {
  env: { PATH: process.env.PATH, NODE_ENV: 'production' },
});
const [port] = await once(server, 'message');

async function readAccounts() {
  server.send('accounts');
  return (await once(server, 'message'))[0];
}

await sleep(500);
const idle = await readAccounts();

const sdk = new Client(`ws://127.0.0.1:${port}`), clients = [];
let patches = 0;
for (let room = 0; room < rooms; room++) {
  const first = await sdk.create('match');
  first.onStateChange(() => patches++);
  clients.push(first);
  for (let i = 1; i < PLAYERS; i++) {
    const other = await sdk.joinById(first.roomId);
    other.serializer.patch = () => {};
    clients.push(other);
  }
}

// Each client sends 30 inputs a second, spread over 8 phases so that they do not come as one batch.
let slot = 0;
const inputsFrom = performance.now();
setInterval(() => {
  for (; slot < (performance.now() - inputsFrom) * 0.24; slot++) {
    for (let i = slot % PLAYERS; i < clients.length; i += PLAYERS) {
      const heading = slot / 400 + i;
      const stick = [Math.cos(heading), Math.sin(heading)].map(axis => Math.round(100 * axis));
      clients[i].send(0, [slot >> 3, ...stick]);
    }
  }
}, 2);

await sleep(settleSeconds * 1000);
const start = await readAccounts(), state = clients[0].state;
const patchesAtStart = patches, xAtStart = state.things[0].x;
await sleep(seconds * 1000);
const end = await readAccounts();

if (state.things.length !== 120 || state.players.size !== PLAYERS ||
    state.things[0].x === xAtStart) {
  console.error('bench: a Colyseus client did not decode a moving room');
  process.exit(1);
}
const roomSeconds = rooms * (end.time - start.time) / 1000;
const rate = key => (end[key] - start[key]) / roomSeconds;
const round = (value, decimals = 0) => Number(value.toFixed(decimals));
console.log(JSON.stringify({
  cpu_ms: round((rate('user') + rate('system')) / 1000, 2),
  system_ms: round(rate('system') / 1000, 2),
  snapshots_per_second: round((patches - patchesAtStart) / roomSeconds, 2),
  down_bytes_per_second: round(rate('sent') / PLAYERS),
  up_bytes_per_second: round(rate('received') / PLAYERS),
  idle_kib: round(idle.resident / 1024),
  match_kib: round((end.resident - idle.resident) / 1024 / rooms),
}));
process.exit(0);
