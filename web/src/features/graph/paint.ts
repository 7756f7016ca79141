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

type Context = CanvasRenderingContext2D;

const DIMMED = 0.28;
/** The least zoom at which each detail is legible. */
const DETAIL = { shapes: 0.3, numbers: 0.4 };
/**
 * When zoomed far out, only matching tickets get titles, and only if there are at most `maxWhenZoomedOut`.
 */
const TITLE = { width: 190, height: 16, characters: 60, maxWhenZoomedOut: 30 };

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

function paintEdge(context: Context, frame: Frame, { kind, source, target }: Edge): void {
  const from = onScreen(frame, source);
  const to = onScreen(frame, target);
  if (!inSight(frame, from, to)) return;
  const { k } = frame.view;
  const detailed = k >= DETAIL.shapes;
  const highlighted = source === frame.active || target === frame.active;
  const length = Math.hypot(to.x - from.x, to.y - from.y) || 1;
  const along = (distance: number, aside = 0): [number, number] => [
    from.x + ((to.x - from.x) * distance - (to.y - from.y) * aside) / length,
    from.y + ((to.y - from.y) * distance + (to.x - from.x) * aside) / length,
  ];
  const gap = radiusAt(k) + 3 * k;
  const head = detailed && isDirected(kind) ? 4 + 4 * k : 0;

  const restingAlpha = source.vertex.matched || target.vertex.matched ? 0.7 : DIMMED;
  const restingWidth = detailed ? 1.25 : 1;
  context.globalAlpha = highlighted ? 1 : restingAlpha;
  context.strokeStyle = frame.palette.colour(LINK_TOKENS[kind]);
  context.lineWidth = highlighted ? 2 : restingWidth;
  context.setLineDash(detailed && !isDirected(kind) ? [4, 4] : []);
  context.beginPath();
  context.moveTo(...along(gap));
  context.lineTo(...along(length - gap - head));
  context.stroke();
  if (head === 0) return;
  context.fillStyle = context.strokeStyle;
  context.beginPath();
  context.moveTo(...along(length - gap));
  context.lineTo(...along(length - gap - head, head / 2.2));
  context.lineTo(...along(length - gap - head, -head / 2.2));
  context.fill();
}

function circle(context: Context, { x, y }: Point, radius: number): void {
  context.beginPath();
  context.arc(x, y, radius, 0, 2 * Math.PI);
}

function paintNode(context: Context, frame: Frame, node: Node): void {
  const { colour } = frame.palette;
  const { card, matched } = node.vertex;
  const { k } = frame.view;
  const at = onScreen(frame, node);
  const radius = radiusAt(k);
  const opacity = matched || node === frame.active ? 1 : DIMMED;

  if (node === frame.open) {
    context.globalAlpha = 0.25;
    context.fillStyle = colour("accent");
    circle(context, at, radius + 7);
    context.fill();
  }
  circle(context, at, radius);
  if (k < DETAIL.shapes) {
    context.globalAlpha = opacity;
    context.fillStyle = colour(statusToken(card.status));
    context.fill();
    return;
  }
  context.globalAlpha = 1;
  context.fillStyle = colour(isFinished(card.status) ? "sunken" : "surface");
  context.fill();
  context.globalAlpha = opacity;
  context.strokeStyle = colour(statusToken(card.status));
  context.lineWidth = Math.max(1.5, 2.25 * k);
  context.setLineDash(card.status === "Thinking" ? [radius * 0.33, radius * 0.194] : []);
  context.stroke();
  if (k < DETAIL.numbers) return;
  context.fillStyle = colour(isFinished(card.status) ? "text-faint" : "text");
  context.fillText(card.id.replace(/^.*-0*/, ""), at.x, at.y + 0.5, radius * 1.6);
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

function shortTitle(context: Context, { vertex: { card } }: Node) {
  let short = shortTitles.get(card);
  if (!short) {
    const letters = [...card.title].slice(0, TITLE.characters);
    let text = card.title;
    while (context.measureText(text).width > TITLE.width && letters.length > 0) {
      letters.pop();
      text = `${letters.join("").trimEnd()}…`;
    }
    short = { text, width: context.measureText(text).width };
    shortTitles.set(card, short);
  }
  return short;
}

/** Titles keep their size at any zoom. One that would run into another, or into a node, is left out. */
function paintTitles(context: Context, frame: Frame, nodes: Node[]): void {
  const { colour, font } = frame.palette;
  const radius = radiusAt(frame.view.k);
  const taken = nodes.map((node) => ({ ...onScreen(frame, node), width: 2 * radius, height: 2 * radius }));
  const isFree = (box: (typeof taken)[number]) =>
    taken.every(
      ({ x, y, width, height }) =>
        Math.abs(x - box.x) * 2 >= width + box.width || Math.abs(y - box.y) * 2 >= height + box.height,
    );
  context.font = `12px ${font}`;
  context.setLineDash([]);
  context.lineWidth = 4;
  context.lineJoin = "round";
  context.strokeStyle = colour("canvas");
  context.fillStyle = colour("text-soft");
  for (const node of nodes.toSorted((a, b) => Number(b.vertex.matched) - Number(a.vertex.matched))) {
    const { text, width } = shortTitle(context, node);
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
    context.globalAlpha = 1;
    context.strokeText(text, box.x, box.y);
    context.globalAlpha = node.vertex.matched ? 1 : 1.5 * DIMMED;
    context.fillText(text, box.x, box.y);
  }
}

export function paint(context: Context, frame: Frame): void {
  const { k } = frame.view;
  const nodes = frame.layout.nodes.filter((node) => inSight(frame, onScreen(frame, node)));
  context.clearRect(0, 0, frame.width, frame.height);
  context.textAlign = "center";
  context.textBaseline = "middle";
  context.font = `600 ${Math.max(9, 0.73 * radiusAt(k)).toFixed(1)}px ${frame.palette.font}`;
  for (const edge of frame.layout.edges) paintEdge(context, frame, edge);
  for (const node of nodes) paintNode(context, frame, node);
  const titled = k >= DETAIL.shapes ? nodes : nodes.filter(({ vertex }) => vertex.matched);
  if (k >= DETAIL.shapes || titled.length <= TITLE.maxWhenZoomedOut) paintTitles(context, frame, titled);
}
