// The one load driver. Each table sends a move, waits until all its sockets have it, and sends the next.
// It reads its plan as JSON on standard input, and prints its figures as JSON.
const { createHash, randomBytes, randomUUID } = require("node:crypto");
const { readFileSync } = require("node:fs");
const sodium = require("sodium-native");
const WebSocket = require("ws");

const plan = JSON.parse(readFileSync(0, "utf8"));
const GIVE_UP_MS = 180_000;
const SIGNATURE = Buffer.alloc(64);
const begins = (data, text) => data.latin1Slice(0, Math.min(text.length, data.length)) === text;

// As docs/audit.md specifies it. The keys of a script's arguments must be in order, and in ASCII.
function signed(command, seat, table) {
  seat.signer ??= Buffer.from(seat.secret + seat.key, "hex");
  const [salt, { commitment, follows }, { head }] = [randomUUID().replaceAll("-", ""), seat, table];
  const { args, id, type } = command;
  const digest = createHash("sha256").update(salt + JSON.stringify({ args, id, type, visibility: "public" })).digest("hex");
  const said = ["greffier-command-v1", table.id, seat.id, id, type, digest, commitment, head, follows ?? "", 0].join("\n");
  sodium.crypto_sign_detached(SIGNATURE, Buffer.from(said), seat.signer);
  const value = (seat.value = SIGNATURE.toString("hex"));
  return { ...command, commitment, signature: { key: seat.key, salt, head, follows, value } };
}

// Only the sender reads its entry, and no more of it than it needs, since the driver shares the server's cores.
function followOwn(data, seat, table) {
  const text = data.latin1Slice();
  const [, seq, hash] = /"seq":(\d+),"hash":"(\w+)"/.exec(text);
  [table.head, seat.follows] = [`${seq}:${hash}`, `${seq}:${seat.value.slice(0, 32)}`];
  [seat.commitment, seat.value] = [/"next_commitment":"(\w+)"/.exec(text)[1], undefined];
}

const greffier = {
  open: (socket, seat) => socket.send(JSON.stringify({ type: "hello", token: seat.token, ...plan.hello })),
  hear(data, socket, seat, table) {
    if (begins(data, '{"type":"error"')) throw new Error(data.toString());
    if (!begins(data, '{"type":"entry"')) return begins(data, '{"type":"state"') ? "ready" : null;
    if (seat.value) followOwn(data, seat, table);
    if (table.known && seat === table.seats[0]) {
      const { seq, result } = JSON.parse(data).entry;
      Object.assign(table.known, result, { seq });
    }
    return "move";
  },
  // "$seq" in a script stands for the last entry, and "$duel" or "$trial" for the last that a result named.
  move(seat, table, turn) {
    const { type, args } = table.script[turn % table.script.length];
    const command = { id: randomBytes(8).toString("hex"), type, args };
    const filled = (_, value) => (value[0] === "$" ? table.known[value.slice(1)] : value);
    return JSON.stringify({ type: "command", command: seat.secret ? signed(command, seat, table) : command }, table.known && filled);
  },
};

// Socket.IO's framing, spoken directly so that no client library's cost is counted against the peer.
const boardgame = {
  open() {},
  hear(data, socket, seat, table) {
    if (begins(data, '42/dice,["update"')) return "move";
    if (begins(data, '42/dice,["sync"')) return "ready";
    if (begins(data, "40/dice")) socket.send(`42/dice,${JSON.stringify(["sync", table.id, seat.id, null, table.seats.length])}`);
    else if (begins(data, "0{")) socket.send("40/dice,");
    else if (begins(data, "2")) socket.send("3");
    return null;
  },
  move(seat, table, turn) {
    const action = { type: "MAKE_MOVE", payload: { type: "roll", args: [], playerID: seat.id } };
    return `42/dice,${JSON.stringify(["update", action, turn, table.id, seat.id])}`;
  },
};
const protocol = { greffier, boardgame }[plan.protocol];

async function sit(table) {
  table.sockets = [];
  table.turn = 0;
  if (JSON.stringify(table.script).includes('"$')) table.known = {};
  for (const seat of table.seats) {
    const socket = new WebSocket(table.url, { perMessageDeflate: false, skipUTF8Validation: true });
    table.sockets.push(socket);
    await new Promise((ready) => {
      socket.on("open", () => protocol.open(socket, seat));
      socket.on("message", (data) => {
        const heard = protocol.hear(data, socket, seat, table);
        if (heard === "ready") ready();
        if (heard === "move" && --table.waiting === 0) table.done();
      });
    });
  }
}

async function play(table, moves, latencies) {
  for (const last = table.turn + moves; table.turn < last; table.turn++) {
    const index = table.script[table.turn % table.script.length].seat;
    const sent = performance.now();
    table.waiting = table.seats.length;
    await new Promise((done) => {
      table.done = done;
      table.sockets[index].send(protocol.move(table.seats[index], table, table.turn));
    });
    latencies.push(performance.now() - sent);
  }
}

async function main() {
  setTimeout(() => { throw new Error("The run took too long."); }, GIVE_UP_MS);
  for (const table of plan.tables) await sit(table);
  await Promise.all(plan.tables.map((table) => play(table, plan.warmup, [])));
  const latencies = [];
  const start = performance.now();
  await Promise.all(plan.tables.map((table) => play(table, plan.moves, latencies)));
  const perSecond = (1000 * latencies.length) / (performance.now() - start);
  latencies.sort((a, b) => a - b);
  const at = (share) => latencies[Math.floor(share * (latencies.length - 1))];
  process.stdout.write(JSON.stringify({ per_second: perSecond, p50_ms: at(0.5), p99_ms: at(0.99) }), () => process.exit(0));
}

main();
