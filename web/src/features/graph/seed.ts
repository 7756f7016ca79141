/**
 * Chooses the starting positions of new nodes. The forces only refine a layout, and cannot untangle a bad
 * start.
 */

import type { Vertex } from "./network";

export interface Point {
  x: number;
  y: number;
}

/** Successive turns by this angle never line up. */
const GOLDEN_ANGLE = Math.PI * (3 - Math.sqrt(5));

const towards = ({ x, y }: Point, angle: number, length: number): Point => ({
  x: x + Math.cos(angle) * length,
  y: y + Math.sin(angle) * length,
});

/** Lays out a connected component as a radial tree. Each branch gets an angle in proportion to its leaves. */
function fanOut(root: Vertex, step: number): Map<Vertex, Point> {
  const branches = new Map<Vertex, Vertex[]>([[root, []]]);
  for (const [vertex, children] of branches) {
    for (const { other } of vertex.links) {
      if (branches.has(other)) continue;
      children.push(other);
      branches.set(other, []);
    }
  }
  const leaves = new Map<Vertex, number>();
  const leavesOf = (vertex: Vertex) => leaves.get(vertex) ?? 1;
  for (const [vertex, children] of [...branches].reverse()) {
    leaves.set(vertex, children.reduce((sum, child) => sum + leavesOf(child), 0) || 1);
  }

  const turn = (2 * Math.PI) / leavesOf(root);
  const ring = step * Math.max(1, Math.sqrt(branches.size) / 8);
  const wedges = new Map([[root, { from: 0, depth: 0 }]]);
  const places = new Map<Vertex, Point>();
  for (const [vertex, wedge] of wedges) {
    let { from } = wedge;
    places.set(vertex, towards({ x: 0, y: 0 }, from + (turn * leavesOf(vertex)) / 2, wedge.depth * ring));
    for (const child of branches.get(vertex) ?? []) {
      wedges.set(child, { from, depth: wedge.depth + 1 });
      from += turn * leavesOf(child);
    }
  }
  return places;
}

/** Places every vertex: where it is known to be, beside a neighbour, or in a new cluster of its own. */
export function seed(vertices: Vertex[], known: (vertex: Vertex) => Point | undefined, step: number) {
  const places = new Map<Vertex, Point>();
  for (const vertex of vertices) {
    const place = known(vertex);
    if (place) places.set(vertex, place);
  }
  for (const [{ links }, place] of places) {
    for (const { other } of links) {
      if (!places.has(other)) places.set(other, towards(place, places.size * GOLDEN_ANGLE, step));
    }
  }
  let clusters = places.size;
  for (const vertex of vertices) {
    if (places.has(vertex)) continue;
    const centre = towards({ x: 0, y: 0 }, clusters * GOLDEN_ANGLE, Math.sqrt(places.size) * step);
    clusters += 1;
    for (const [member, { x, y }] of fanOut(vertex, step)) {
      // Add a small offset. The forces cannot bend a straight line of nodes, in which links would overlap.
      places.set(
        member,
        towards({ x: centre.x + x, y: centre.y + y }, places.size * GOLDEN_ANGLE, step / 10),
      );
    }
  }
  return places;
}
