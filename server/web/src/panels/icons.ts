// Line drawings on a 24 by 24 grid.

const PATHS = {
  layouts: "M4 4h7v7H4zM13 4h7v7h-7zM4 13h7v7H4zM13 13h7v7h-7z",
  orbit: "M9 11a3 3 0 1 0 6 0a3 3 0 1 0-6 0M6 8c-6 3-4 9 6 9s12-6 6-9M10 14.5l2.5 2.5-2.5 3",
  follow: "M3 7h12v10H3zM15 11l6-3v8l-6-3",
  cab: "M5 20V7a3 3 0 0 1 3-3h8a3 3 0 0 1 3 3v13zM5 12h14M12 4v8M8.5 16h.01M15.5 16h.01",
  map: "M3 6l6-2 6 2 6-2v14l-6 2-6-2-6 2zM9 4v14M15 6v14",
  people: "M4 5h16v11h-9l-4 4v-4H4zM8 9h8M8 12h5",
  invite: "M6 8a3.5 3.5 0 1 0 7 0a3.5 3.5 0 1 0-7 0M3 20c0-7 13-7 13 0M19 7v6M16 10h6",
  menu: "M4 7h16M4 12h16M4 17h16",
  close: "M6 6l12 12M18 6L6 18",
  plus: "M12 5v14M5 12h14",
  minus: "M5 12h14",
  fit: "M4 9V4h5M15 4h5v5M20 15v5h-5M9 20H4v-5",
  horn: "M3 10v4h5l7 5V5l-7 5zM18.5 9c1.5 1.5 1.5 4.5 0 6",
  jump: "M12 16V4M7 9l5-5 5 5M5 20h14",
  shunt: "M4 18a9 9 0 1 1 16 0M12 14l-5-2",
  back: "M13 7l-5 5 5 5M18 7v10",
  on: "M11 7l5 5-5 5M6 7v10",
  release: "M10 4H5v16h5M10 12h10M16 8l4 4-4 4",
  turnout: "M8 21V3M8 17c0-6 9-5 9-13",
  couple: "M10 8H7a4 4 0 0 0 0 8h3M14 8h3a4 4 0 0 1 0 8h-3M8 12h8",
  uncouple: "M1 12h5M6 8.5v7M23 12h-5M18 8.5v7M13.5 5l-3 14",
  handOver: "M4 8h14M14 4l4 4-4 4M20 16H6M10 12l-4 4 4 4",
  jobs: "M4 6l1.5 1.5L8 5M4 12l1.5 1.5L8 11M4.5 18h3M12 6h8M12 12h8M12 18h8",
  deal: "M4 7a3 3 0 0 1 3-3h10a3 3 0 0 1 3 3v10a3 3 0 0 1-3 3H7a3 3 0 0 1-3-3zM8.5 8.5h.01M12 12h.01M15.5 15.5h.01",
  lock: "M5 11h14v9H5zM8 11V8a4 4 0 0 1 8 0v3",
  rename: "M4 20l1-4L16 5l3 3L8 19zM14 7l3 3",
  bin: "M4 7h16M9 7V4h6v3M6 7l1 13h10l1-13",
  download: "M12 4v12M7 11l5 5 5-5M4 15v5h16v-5",
  build: "M4 20l9-9M10 6l3-3 8 8-3 3zM3 19l2 2",
  drive: "M3 16V6h6v5h11v5zM16 11V7M5 19.5h.01M11 19.5h.01M17 19.5h.01M2 6h8",
  toy: "M3 13h8v8H3zM13 17a4 4 0 1 0 8 0a4 4 0 1 0-8 0M7 10l5-8 5 8z",
  left: "M17 21v-5c0-6-4-9-11-9M10 3L6 7l4 4",
  straight: "M12 21V4M7 9l5-5 5 5",
  right: "M7 21v-5c0-6 4-9 11-9M14 3l4 4-4 4",
  backspace: "M9 5h12v14H9l-7-7zM12 9l6 6M18 9l-6 6",
  undo: "M8 4L3 9l5 5M3 9h11a5.5 5.5 0 0 1 0 11h-4",
  redo: "M16 4l5 5-5 5M21 9H10a5.5 5.5 0 0 0 0 11h4",
  turn: "M20 12a8 8 0 1 0-3 6.2M20 12l-3.5-2.5M20 12l2-3.5",
  loop: "M9 6H8a6 6 0 0 0 0 12h8a6 6 0 0 0 0-12h-1M12 6h.01",
  join: "M2 18h4M18 6h4M6 15v6M18 3v6M9 17.5c4-1 2-10 6-11",
  height: "M12 3v13M8 7l4-4 4 4M8 12l4 4 4-4M3 21h18",
  bridge: "M2 8h20M4 8v11M20 8v11M4 19c1-10 15-10 16 0",
  rubber: "M9 20l-5-5L14 5l7 7-8 8zM8.5 10.5l7 7M13 20h8",
  tree: "M12 21v-4M5 17l7-14 7 14z",
  house: "M3 11l9-8 9 8M5 10v10h14V10M10 20v-6h4v6",
  platform: "M2 16h20v4H2zM4 8l8-3 8 3zM7 8v8M17 8v8",
  car: "M5 16H2v-4l3-1 3-5h7l4 5 3 1v4h-3M9 16h6M5 11h14M5 16.5a2 2 0 1 0 4 0a2 2 0 1 0-4 0M15 16.5a2 2 0 1 0 4 0a2 2 0 1 0-4 0",
  road: "M8 4L3 20M16 4l5 16M12 5v2M12 11v2.5M12 17v3",
  park: "M8 20V4h5a4.5 4.5 0 0 1 0 9H8",
  steerLeft: "M15 5l-7 7 7 7",
  steerRight: "M9 5l7 7-7 7",
  go: "M6 12l6-6 6 6M6 18l6-6 6 6",
  brake: "M6 9l6 6 6-6M6 19h12",
  signal: "M7 22V3M3 22h8M7 6l13-3 1 4.5L7 10.5M16 4l1 4.3",
  limit: "M3 12a9 9 0 1 0 18 0a9 9 0 1 0-18 0M12 13l3.5-4.5M8 16h8",
  upload: "M12 16V4M7 9l5-5 5 5M4 15v5h16v-5",
};

export type IconName = keyof typeof PATHS;

export function drawing(viewBox: string, className: string, ...outlines: string[]): SVGSVGElement {
  const create = <T extends "svg" | "path">(tag: T) => document.createElementNS("http://www.w3.org/2000/svg", tag);
  const svg = create("svg");
  svg.setAttribute("viewBox", viewBox);
  svg.classList.add(className);
  for (const outline of outlines) svg.appendChild(create("path")).setAttribute("d", outline);
  return svg;
}

export function icon(name: IconName): SVGSVGElement {
  const svg = drawing("0 0 24 24", "icon", PATHS[name]);
  svg.ariaHidden = "true";
  return svg;
}
