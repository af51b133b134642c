// Line icons, on a 24 by 24 grid.

const PATHS = {
  back: "M17 5v14l-9-7zM6 5v14",
  bin: "M4 7h16M9 7V4h6v3M6 7l1 13h10l1-13M10 11v5M14 11v5",
  bolt: "M13.5 2.5L5 13.5h6l-1 8 9-11.5h-6z",
  down: "M12 5v14M6 13l6 6 6-6",
  fold: "M6 9.5l6 6 6-6",
  forth: "M7 5v14l9-7zM18 5v14",
  cast: "M9 11a3.5 3.5 0 1 0 0-7 3.5 3.5 0 0 0 0 7zM2.5 20c0-8 13-8 13 0M16 4.5a3.3 3.3 0 0 1 0 6.3M18 14.5c2.3.8 3.5 2.7 3.5 5.5",
  chart: "M4 4v16h16M9 16v-5M13.5 16V7M18 16v-7",
  close: "M6 6l12 12M18 6L6 18",
  copy: "M9 9h11v11H9zM5 15H4V4h11v1",
  die: "M12 2.5l8.5 4.8v9.4L12 21.5l-8.5-4.8V7.3zM12 7.5l4.7 8H7.3zM12 2.5v5M20.5 16.7l-3.8-1.2M3.5 16.7l3.8-1.2",
  forum:
    "M4 4h3l11 11M4 4v3l11 11M13 19l6-6M17 17l3.5 3.5M20 4h-3l-3.5 3.5M20 4v3l-3.5 3.5M5 13l6 6M7 17l-3.5 3.5M6.5 14.5l1-1M9.5 17.5l1-1",
  history: "M4 12a8 8 0 1 0 2.5-5.8L4 8.5M4 4v4.5h4.5M12 8v4.5l3 1.5",
  invite: "M4 4h6v6H4zM14 4h6v6h-6zM4 14h6v6H4zM14 14h2.5v2.5H14zM20 14v.1M14 20h.1M18 20h2v-2",
  lens: "M10.5 17a6.5 6.5 0 1 0 0-13 6.5 6.5 0 0 0 0 13zM15.3 15.3L20 20",
  lock: "M5.5 10.5h13V20h-13zM8.5 10.5V7.5a3.5 3.5 0 0 1 7 0v3",
  log: "M12 6c-2-1.8-5-2-8.5-1.5v14c3.5-.5 6.5-.3 8.5 1.5 2-1.8 5-2 8.5-1.5v-14C17 4 14 4.2 12 6zM12 6v14",
  minus: "M5 12h14",
  more: "M5 11.5v1M12 11.5v1M19 11.5v1",
  pause: "M8 5v14M16 5v14",
  play: "M7 4.5v15L19 12z",
  plus: "M12 5v14M5 12h14",
  print: "M7 9V3.5h10V9M7 17H3.5V9h17v8H17M7 13.5h10v7H7z",
  quill: "M4 21c2-7 6-12 11-14M7.5 16C6 8 12 3.5 20.5 3c-.5 7-4 13.5-13 13z",
  settings: "M4 7h9M17 7h3M4 17h3M11 17h9M15 4.5v5M9 14.5v5",
  sheet: "M6 3h12v18H6zM12 10.5a2 2 0 1 0 0-4 2 2 0 0 0 0 4zM9 14h6M9 17.5h6",
  star: "M12 2.5l2.4 7.1 7.1 2.4-7.1 2.4-2.4 7.1-2.4-7.1L2.5 12l7.1-2.4z",
  tag: "M3.5 3.5h8l9 9-8 8-9-9zM8 8h.1",
  theme: "M20 14.5A8.5 8.5 0 0 1 9.5 4 8.5 8.5 0 1 0 20 14.5z",
  up: "M12 19V5M6 11l6-6 6 6",
};

export type IconName = keyof typeof PATHS;

export const Icon = ({ name }: { name: IconName }) => (
  <svg class={`icon icon-${name}`} viewBox="0 0 24 24" aria-hidden="true">
    <path d={PATHS[name]} />
  </svg>
);
