/**
 * Where each ticket sits.
 *
 * Invariant: an update from the server never moves a node that is already placed. Only new nodes move.
 */

import {
  forceCollide,
  forceLink,
  forceManyBody,
  forceSimulation,
  forceX,
  forceY,
  type SimulationNodeDatum,
} from "d3-force";
import type { LinkKind } from "../../api/types";
import { connectedComponent, type Network, type Vertex } from "./network";
import { type Point, seed } from "./seed";

export const RADIUS = 15;

export interface Forces {
  distance: number;
  repulsion: number;
  spacing: number;
}

export interface Node extends SimulationNodeDatum, Point {
  x: number;
  y: number;
  vertex: Vertex;
  /** A person put it here, so the forces leave it alone. */
  pinned?: boolean;
}

export interface Edge {
  kind: LinkKind;
  source: Node;
  target: Node;
}

/**
 * How long a new layout may block the page. A small graph comes to rest within this time, before its first
 * paint.
 */
const WARM_UP_MS = 80;
/** In a larger graph, a step of the forces takes most of a frame, so a drag moves only its own node. */
const MAX_NODES_FOR_LIVE_DRAG = 300;

/**
 * The strength of the pull towards the centre. It is halved along the window's longer side, so that the
 * graph takes the window's shape.
 */
const PULL = 0.05;

export class Layout {
  nodes: Node[] = [];
  edges: Edge[] = [];
  /** Includes those that a filter hides, so that they come back to the same place. */
  private readonly placed = new Map<string, Node>();
  private readonly simulation = forceSimulation<Node>().stop().alpha(0).alphaMin(0.01).alphaDecay(0.025);

  constructor(private forces: Forces) {}

  get moving(): boolean {
    return this.simulation.alpha() >= this.simulation.alphaMin();
  }

  nodeOf(vertex: Vertex | undefined): Node | undefined {
    return vertex && this.placed.get(vertex.card.guid);
  }

  show({ vertices, edges }: Network): void {
    const places = seed([...vertices.values()], (vertex) => this.nodeOf(vertex), this.forces.distance);
    const newNodes = new Set<Node>();
    this.nodes = [...places].map(([vertex, place]) => {
      const known = this.nodeOf(vertex);
      if (known) return Object.assign(known, { vertex });
      const node = { ...place, vertex };
      this.placed.set(vertex.card.guid, node);
      newNodes.add(node);
      return node;
    });
    this.edges = edges.flatMap(({ kind, ...ends }) => {
      const source = this.nodeOf(ends.source);
      const target = this.nodeOf(ends.target);
      return source && target ? [{ kind, source, target }] : [];
    });
    this.applyForces();
    if (newNodes.size === 0) return;
    if (!this.moving) this.unfreezeOnly((node) => newNodes.has(node));
    this.warmUp();
  }

  setForces(forces: Forces): void {
    if (forces === this.forces) return;
    this.forces = forces;
    this.applyForces();
    this.unfreezeOnly(() => true);
    this.simulation.alpha(0.6);
  }

  /** Forgets every place, so that the next `show` starts afresh. */
  forget(): void {
    this.placed.clear();
  }

  /** Fixes a node at a position. The nodes connected to it move to make room. */
  pin(node: Node, { x, y }: Point): void {
    Object.assign(node, { x, y, fx: x, fy: y, pinned: true });
    if (this.nodes.length > MAX_NODES_FOR_LIVE_DRAG) {
      this.simulation.alpha(0);
      return;
    }
    const component = connectedComponent(node.vertex);
    this.unfreezeOnly(({ vertex }) => component.has(vertex));
    this.simulation.alpha(Math.max(this.simulation.alpha(), 0.15));
  }

  step(): void {
    this.simulation.tick();
  }

  private warmUp(): void {
    this.simulation.alpha(1);
    const deadline = performance.now() + WARM_UP_MS;
    while (this.moving && performance.now() < deadline) this.step();
  }

  /** Lets the forces move the chosen nodes, and no others. */
  private unfreezeOnly(chosen: (node: Node) => boolean): void {
    for (const node of this.nodes) {
      const free = chosen(node) && !node.pinned;
      node.fx = free ? null : node.x;
      node.fy = free ? null : node.y;
    }
  }

  private applyForces(): void {
    const { distance, repulsion, spacing } = this.forces;
    const wide = innerWidth > innerHeight;
    this.simulation
      .force("link", null)
      .nodes(this.nodes)
      .force("link", forceLink<Node, Edge>(this.edges).distance(distance))
      .force("repulsion", forceManyBody().strength(-repulsion).theta(1.2))
      .force("spacing", forceCollide(RADIUS + spacing))
      .force("x", forceX().strength(wide ? PULL / 2 : PULL))
      .force("y", forceY().strength(wide ? PULL : PULL / 2));
  }
}
