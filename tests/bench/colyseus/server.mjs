// Colyseus' side of the arena benchmark: rooms of 8 players and 120 other things, all moving, with
// no physics, at 60 ticks and 30 patches a second. Its argument is the type of the fields.
import { Server, Room, LocalPresence, LocalDriver } from '@colyseus/core';
import { WebSocketTransport } from '@colyseus/ws-transport';
import { schema, t, Encoder } from '@colyseus/schema';

const type = process.argv[2];
const WIDTH = 2048, TURN = 2 * Math.PI, STEP = 1 / 60;
Encoder.BUFFER_SIZE = 32 * 1024;
const Thing = schema({ x: t[type](), y: t[type](), angle: t[type]() }, 'Thing');
const State = schema({ players: t.map(Thing), things: t.array(Thing) }, 'State');

let seed = 1;
const random = () => (seed = (seed * 48271) % 2147483647) / 2147483647;

function publishRounded(body) {
  body.shared.x = Math.round(body.x * 8);
  body.shared.y = Math.round(body.y * 8);
  body.shared.angle = Math.round(body.angle / TURN * 1024);
}

function publishExactly(body) {
  body.shared.x = body.x;
  body.shared.y = body.y;
  body.shared.angle = body.angle;
}

const publish = type === 'int16' ? publishRounded : publishExactly;

function createBody() {
  const heading = random() * TURN, speed = 50 + random() * 250;
  const body = {
    shared: new Thing(), x: random() * WIDTH, y: random() * WIDTH, angle: random() * TURN,
    vx: speed * Math.cos(heading), vy: speed * Math.sin(heading), spin: 0.5 + random() * 2.5,
  };
  publish(body);
  return body;
}

function move(body) {
  body.x = (body.x + body.vx * STEP + WIDTH) % WIDTH;
  body.y = (body.y + body.vy * STEP + WIDTH) % WIDTH;
  body.angle = (body.angle + body.spin * STEP) % TURN;
  publish(body);
}

class Match extends Room {
  onCreate() {
    this.maxClients = 8;
    this.state = new State();
    this.patchRate = 1000 / 30;
    this.players = new Map();
    const things = Array.from({ length: 120 }, createBody);
    for (const body of things) this.state.things.push(body.shared);
    this.onMessage(0, (client, input) => {
      const body = this.players.get(client.sessionId);
      body.vx = input[1] * 2;
      body.vy = input[2] * 2;
    });
    this.setFixedTimestep(() => {
      for (const body of things) move(body);
      for (const body of this.players.values()) move(body);
    }, 60);
  }

  onJoin(client) {
    const body = createBody();
    this.players.set(client.sessionId, body);
    this.state.players.set(client.sessionId, body.shared);
  }

  onLeave(client) {
    this.players.delete(client.sessionId);
    this.state.players.delete(client.sessionId);
  }
}

const transport = new WebSocketTransport();
const server = new Server({
  transport, presence: new LocalPresence(), driver: new LocalDriver(), greet: false,
});
server.define('match', Match);
await server.listen(0, '127.0.0.1');

const sockets = new Set();
transport.server.on('upgrade', (_, socket) => sockets.add(socket));
process.on('message', () => {
  let sent = 0, received = 0;
  for (const socket of sockets) {
    sent += socket.bytesWritten;
    received += socket.bytesRead;
  }
  const { user, system } = process.cpuUsage(); // The kernel's accounts, over all threads.
  const resident = process.memoryUsage.rss();
  process.send({ user, system, resident, sent, received, time: performance.now() });
});
process.on('disconnect', () => process.exit(0));
process.send(transport.server.address().port);
