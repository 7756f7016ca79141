/** Draws one frame, in screen pixels. Less detail is drawn as the camera zooms out. */

import type { ZoomTransform } from "d3-zoom";
import { isFinished, statusToken } from "../../ticket/vocabulary";
import { type Edge, type Layout, type Node, RADIUS } from "./layout";
import { isDirected, LINK_TOKENS, type Palette } from "./palette";
import type { Point } from "./seed";

export interface Frame {
  layout: Layout;
  view: ZoomTransform;
  width: number;
  height: number;
  palette: Palette;
  /** The node under the pointer or the keyboard's cursor. Its links are highlighted. */
  active: Node | undefined;
  /** The ticket in the panel. */
  open: Node | undefined;
}

type Pen = CanvasRenderingContext2D;

const DIMMED = 0.28;
/** The least zoom at which each detail is legible. */
const DETAIL = { shapes: 0.3, numbers: 0.4 };
/**
 * When zoomed far out, only matching tickets get titles, and only if there are at most `maxWhenZoomedOut`.
 */
const TITLE = { width: 190, height: 16, characters: 60, mostFromAfar: 30 };

/** A node's radius on screen. It shrinks more slowly than the graph, so that it stays legible. */
export const radiusAt = (zoom: number) =>
  RADIUS * (zoom < DETAIL.shapes ? Math.max(zoom, 1 / 6) : Math.sqrt(zoom));

const onScreen = ({ view }: Frame, { x, y }: Point): Point => ({ x: view.applyX(x), y: view.applyY(y) });

function inSight(frame: Frame, a: Point, b = a, margin = TITLE.width): boolean {
  return (
    Math.max(a.x, b.x) > -margin &&
    Math.max(a.y, b.y) > -margin &&
    Math.min(a.x, b.x) < frame.width + margin &&
    Math.min(a.y, b.y) < frame.height + margin
  );
}

function paintEdge(pen: Pen, frame: Frame, { kind, source, target }: Edge): void {
  const from = onScreen(frame, source);
  const to = onScreen(frame, target);
  if (!inSight(frame, from, to)) return;
  const { k } = frame.view;
  const detailed = k >= DETAIL.shapes;
  const lit = source === frame.active || target === frame.active;
  const length = Math.hypot(to.x - from.x, to.y - from.y) || 1;
  const along = (distance: number, aside = 0): [number, number] => [
    from.x + ((to.x - from.x) * distance - (to.y - from.y) * aside) / length,
    from.y + ((to.y - from.y) * distance + (to.x - from.x) * aside) / length,
  ];
  const gap = radiusAt(k) + 3 * k;
  const head = detailed && isDirected(kind) ? 4 + 4 * k : 0;

  const restingAlpha = source.vertex.matched || target.vertex.matched ? 0.7 : DIMMED;
  const restingWidth = detailed ? 1.25 : 1;
  pen.globalAlpha = lit ? 1 : restingAlpha;
  pen.strokeStyle = frame.palette.colour(LINK_TOKENS[kind]);
  pen.lineWidth = lit ? 2 : restingWidth;
  pen.setLineDash(detailed && !isDirected(kind) ? [4, 4] : []);
  pen.beginPath();
  pen.moveTo(...along(gap));
  pen.lineTo(...along(length - gap - head));
  pen.stroke();
  if (head === 0) return;
  pen.fillStyle = pen.strokeStyle;
  pen.beginPath();
  pen.moveTo(...along(length - gap));
  pen.lineTo(...along(length - gap - head, head / 2.2));
  pen.lineTo(...along(length - gap - head, -head / 2.2));
  pen.fill();
}

function circle(pen: Pen, { x, y }: Point, radius: number): void {
  pen.beginPath();
  pen.arc(x, y, radius, 0, 2 * Math.PI);
}

function paintNode(pen: Pen, frame: Frame, node: Node): void {
  const { colour } = frame.palette;
  const { card, matched } = node.vertex;
  const { k } = frame.view;
  const at = onScreen(frame, node);
  const radius = radiusAt(k);
  const strength = matched || node === frame.active ? 1 : DIMMED;

  if (node === frame.open) {
    pen.globalAlpha = 0.25;
    pen.fillStyle = colour("accent");
    circle(pen, at, radius + 7);
    pen.fill();
  }
  circle(pen, at, radius);
  if (k < DETAIL.shapes) {
    pen.globalAlpha = strength;
    pen.fillStyle = colour(statusToken(card.status));
    pen.fill();
    return;
  }
  pen.globalAlpha = 1;
  pen.fillStyle = colour(isFinished(card.status) ? "sunken" : "surface");
  pen.fill();
  pen.globalAlpha = strength;
  pen.strokeStyle = colour(statusToken(card.status));
  pen.lineWidth = Math.max(1.5, 2.25 * k);
  pen.setLineDash(card.status === "Thinking" ? [radius * 0.33, radius * 0.194] : []);
  pen.stroke();
  if (k < DETAIL.numbers) return;
  pen.fillStyle = colour(isFinished(card.status) ? "text-faint" : "text");
  pen.fillText(card.id.replace(/^.*-0*/, ""), at.x, at.y + 0.5, radius * 1.6);
}

/** Returns the side of a node on which a label covers less of its links: 1 for below, -1 for above. */
export function clearSide(layout: Layout, node: Node): 1 | -1 {
  let down = 0;
  let up = 0;
  for (const { other } of node.vertex.links) {
    const { x, y } = layout.nodeOf(other) ?? node;
    const steepness = (y - node.y) / (Math.hypot(x - node.x, y - node.y) || 1);
    down = Math.max(down, steepness);
    up = Math.max(up, -steepness);
  }
  return down > up + 0.1 ? -1 : 1;
}

const shortTitles = new WeakMap<object, { text: string; width: number }>();

function shortTitle(pen: Pen, { vertex: { card } }: Node) {
  let short = shortTitles.get(card);
  if (!short) {
    const letters = [...card.title].slice(0, TITLE.characters);
    let text = card.title;
    while (pen.measureText(text).width > TITLE.width && letters.length > 0) {
      letters.pop();
      text = `${letters.join("").trimEnd()}…`;
    }
    short = { text, width: pen.measureText(text).width };
    shortTitles.set(card, short);
  }
  return short;
}

/** Titles keep their size at any zoom. One that would run into another, or into a node, is left out. */
function paintTitles(pen: Pen, frame: Frame, nodes: Node[]): void {
  const { colour, font } = frame.palette;
  const radius = radiusAt(frame.view.k);
  const taken = nodes.map((node) => ({ ...onScreen(frame, node), width: 2 * radius, height: 2 * radius }));
  const isFree = (box: (typeof taken)[number]) =>
    taken.every(
      ({ x, y, width, height }) =>
        Math.abs(x - box.x) * 2 >= width + box.width || Math.abs(y - box.y) * 2 >= height + box.height,
    );
  pen.font = `12px ${font}`;
  pen.setLineDash([]);
  pen.lineWidth = 4;
  pen.lineJoin = "round";
  pen.strokeStyle = colour("canvas");
  pen.fillStyle = colour("text-soft");
  for (const node of nodes.toSorted((a, b) => Number(b.vertex.matched) - Number(a.vertex.matched))) {
    const { text, width } = shortTitle(pen, node);
    const { x: middle, y } = onScreen(frame, node);
    // A node in sight keeps its whole title in sight.
    const inside = Math.min(Math.max(middle, width / 2 + 4), frame.width - width / 2 - 4);
    const x = middle > 0 && middle < frame.width ? inside : middle;
    const side = clearSide(frame.layout, node);
    const box = [side, -side]
      .map((way) => ({ x, y: y + way * (radius + 12), width: width + 8, height: TITLE.height }))
      .find(isFree);
    if (!box) continue;
    taken.push(box);
    pen.globalAlpha = 1;
    pen.strokeText(text, box.x, box.y);
    pen.globalAlpha = node.vertex.matched ? 1 : 1.5 * DIMMED;
    pen.fillText(text, box.x, box.y);
  }
}

export function paint(pen: Pen, frame: Frame): void {
  const { k } = frame.view;
  const nodes = frame.layout.nodes.filter((node) => inSight(frame, onScreen(frame, node)));
  pen.clearRect(0, 0, frame.width, frame.height);
  pen.textAlign = "center";
  pen.textBaseline = "middle";
  pen.font = `600 ${Math.max(9, 0.73 * radiusAt(k)).toFixed(1)}px ${frame.palette.font}`;
  for (const edge of frame.layout.edges) paintEdge(pen, frame, edge);
  for (const node of nodes) paintNode(pen, frame, node);
  const titled = k >= DETAIL.shapes ? nodes : nodes.filter(({ vertex }) => vertex.matched);
  if (k >= DETAIL.shapes || titled.length <= TITLE.mostFromAfar) paintTitles(pen, frame, titled);
}
