// boardgame.io with one dice move, set up as lightly as it allows. Usage: node server.js PORT [FLATFILE_FOLDER]
const { ActivePlayers } = require("boardgame.io/core");
const { FlatFile, Server } = require("boardgame.io/server");

const [port, dir] = process.argv.slice(2);

const dice = {
  name: "dice",
  disableUndo: true, // Its undo stack would otherwise grow inside every broadcast.
  setup: () => ({ last: null }),
  turn: { activePlayers: ActivePlayers.ALL },
  moves: {
    roll: ({ G, random, playerID }) => {
      const faces = random.D12(3);
      const hits = faces.filter((face) => face <= 6).length;
      G.last = { playerID, faces, hits, success: hits >= 2 };
    },
  },
};

const db = dir ? new FlatFile({ dir, logging: false }) : undefined;
Server({ games: [dice], origins: false, db })
  .run({ port: { port: Number(port), host: "127.0.0.1" } })
  // Every two minutes the store would read all its files in search of expired keys, and die on a half-written one.
  .then(() => db?.games.stopExpiredKeysInterval());
