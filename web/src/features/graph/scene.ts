/** Joins the layout, the camera and the pointer on one canvas. A frame is drawn only after a change. */

import { effect, signal } from "@preact/signals";
import { type D3DragEvent, drag } from "d3-drag";
import { pointer, select } from "d3-selection";
import { theme } from "../../state/preferences";
import { openTicket, openTicketRef } from "../../state/route";
import { Camera } from "./camera";
import type { Forces, Layout, Node } from "./layout";
import type { Network } from "./network";
import { clearSide, paint, radiusAt } from "./paint";
import { type Palette, readPalette } from "./palette";
import type { Point } from "./seed";

/** How near a small node the pointer must come, in pixels. */
const MIN_HIT_RADIUS = 8;
/** The height that the card beside the active node may need. */
const TOOLTIP_HEIGHT = 220;
const NUDGE = 24;
const ZOOM_STEP = 1.4;

export class Scene {
  /** `hovered` and `cursor` hold guids, which stay valid when the graph is updated. */
  readonly hovered = signal<string | null>(null);
  readonly cursor = signal<string | null>(null);
  readonly focused = signal(false);
  readonly dragging = signal(false);

  private network: Network = { vertices: new Map(), edges: [] };
  private readonly camera: Camera;
  private palette: Palette | undefined;
  private frameRequest = 0;
  private readonly cleanups: (() => void)[] = [];

  /** `marker` is kept over the active node. */
  constructor(
    private readonly canvas: HTMLCanvasElement,
    private readonly marker: HTMLElement,
    private readonly layout: Layout,
  ) {
    // The drag is bound first, so that a press on a node never reaches the camera.
    this.watchPointer();
    this.camera = new Camera(canvas, this.redraw);

    const sizes = new ResizeObserver(() => this.resize());
    sizes.observe(canvas);
    const scheme = matchMedia("(prefers-color-scheme: dark)");
    const restyle = () => {
      this.palette = undefined;
      this.redraw();
    };
    scheme.addEventListener("change", restyle);
    void document.fonts.ready.then(restyle);
    this.cleanups.push(
      () => sizes.disconnect(),
      () => scheme.removeEventListener("change", restyle),
      theme.subscribe(restyle),
      openTicketRef.subscribe(this.redraw),
      effect(() => {
        // Reading the value subscribes this effect to it.
        void this.activeGuid;
        this.redraw();
      }),
    );
  }

  stop(): void {
    for (const stop of this.cleanups) stop();
    cancelAnimationFrame(this.frameRequest);
  }

  /** The ticket under the pointer, or else under the keyboard's cursor. */
  get activeGuid(): string | null {
    return this.hovered.value ?? (this.focused.value ? this.cursor.value : null);
  }

  show(network: Network): void {
    this.network = network;
    this.layout.show(network);
    this.redraw();
  }

  setForces(forces: Forces): void {
    this.layout.setForces(forces);
    this.redraw();
  }

  /** Lays everything out anew, dragged nodes too. */
  rearrange(): void {
    this.layout.forget();
    this.show(this.network);
    this.fit();
  }

  fit(): void {
    this.camera.autoFit = true;
    this.frameAll();
  }

  zoom(direction: 1 | -1): void {
    this.camera.zoomBy(ZOOM_STEP ** direction, this.nodeOf(this.activeGuid));
  }

  /** Moves the cursor along the order in which a screen reader lists the tickets. */
  stepCursor(by: number): void {
    const guids = [...this.network.vertices.keys()];
    const at = guids.indexOf(this.cursor.value ?? "");
    if (at < 0) this.goTo(this.openNode ?? this.nodeOf(guids[0]));
    else this.goTo(this.nodeOf(guids[Math.min(Math.max(at + by, 0), guids.length - 1)]));
  }

  /** Moves the cursor to the nearest node that lies that way, favouring those straight ahead. */
  steerCursor(direction: Point): void {
    const from = this.nodeOf(this.cursor.value);
    if (!from) {
      this.stepCursor(0);
      return;
    }
    const next = this.nearest(({ x, y }) => {
      const ahead = (x - from.x) * direction.x + (y - from.y) * direction.y;
      const aside = Math.abs((x - from.x) * direction.y - (y - from.y) * direction.x);
      return ahead > 0 ? ahead + 2 * aside : Number.POSITIVE_INFINITY;
    });
    this.goTo(next ?? from);
  }

  /** Moves the node under the cursor by one step, as a drag would. */
  nudge(direction: Point): void {
    const node = this.nodeOf(this.cursor.value);
    if (!node) return;
    const step = NUDGE / this.camera.view.k;
    this.pin(node, { x: node.x + direction.x * step, y: node.y + direction.y * step });
    this.goTo(node);
  }

  open(node = this.nodeOf(this.cursor.value)): void {
    if (!node) return;
    this.cursor.value = node.vertex.card.guid;
    openTicket(node.vertex.card.id);
  }

  private nodeOf(guid: string | null | undefined): Node | undefined {
    return this.layout.nodeOf(this.network.vertices.get(guid ?? ""));
  }

  private get openNode(): Node | undefined {
    return this.layout.nodes.find(({ vertex }) => vertex.card.id === openTicketRef.peek());
  }

  private nearest(distance: (node: Node) => number, within = Number.POSITIVE_INFINITY): Node | undefined {
    let best: Node | undefined;
    let shortest = within;
    for (const node of this.layout.nodes) {
      const measured = distance(node);
      if (measured < shortest) {
        best = node;
        shortest = measured;
      }
    }
    return best;
  }

  private nodeAt(onScreen: [number, number]): Node | undefined {
    const { view } = this.camera;
    const [x, y] = view.invert(onScreen);
    const reach = Math.max(radiusAt(view.k) + 2, MIN_HIT_RADIUS) / view.k;
    return this.nearest((node) => Math.hypot(node.x - x, node.y - y), reach);
  }

  private goTo(node: Node | undefined): void {
    if (!node) return;
    this.hovered.value = null;
    this.cursor.value = node.vertex.card.guid;
    this.canvas.focus();
    this.focused.value = true;
    this.camera.reveal(node);
    if (openTicketRef.value) this.open(node);
  }

  private pin(node: Node, place: Point): void {
    this.camera.autoFit = false;
    this.layout.pin(node, place);
    this.redraw();
  }

  private watchPointer(): void {
    type Grip = Point & { node: Node };
    type Drag = D3DragEvent<HTMLCanvasElement, unknown, Grip>;
    const under = (event: MouseEvent) => this.nodeAt(pointer(event, this.canvas));
    const dragNodes = drag<HTMLCanvasElement, unknown, Grip | undefined>()
      .container(this.canvas)
      .clickDistance(4)
      .subject(({ x, y }: Drag) => {
        const { view } = this.camera;
        const node = this.nodeAt([x, y]);
        return node && { node, x: view.applyX(node.x), y: view.applyY(node.y) };
      })
      .on("drag", ({ subject, x, y }: Drag) => {
        // Ignore the small movements that happen during a click.
        if (!this.dragging.value && Math.hypot(x - subject.x, y - subject.y) <= 4) return;
        const { view } = this.camera;
        this.dragging.value = true;
        this.pin(subject.node, { x: view.invertX(x), y: view.invertY(y) });
      })
      .on("end", () => {
        this.dragging.value = false;
      });
    select(this.canvas)
      .call(dragNodes)
      .on("pointerdown", () => {
        this.focused.value = false;
      })
      .on("click", (event) => {
        const node = under(event);
        if (node) this.open(node);
      })
      .on("pointermove pointerleave", (event: PointerEvent) => {
        if (event.buttons !== 0) return;
        const node = event.type === "pointermove" ? under(event) : undefined;
        this.hovered.value = node?.vertex.card.guid ?? null;
      });
  }

  private frameAll(): void {
    this.camera.frame(this.layout.nodes);
  }

  private resize(): void {
    const { canvas, camera, openNode } = this;
    camera.width = canvas.clientWidth;
    camera.height = canvas.clientHeight;
    canvas.width = Math.round(camera.width * devicePixelRatio);
    canvas.height = Math.round(camera.height * devicePixelRatio);
    this.hovered.value = null;
    if (camera.autoFit) this.frameAll();
    else if (openNode) camera.reveal(openNode);
    // A change of size has just wiped the canvas.
    this.draw();
  }

  private readonly redraw = (): void => {
    this.frameRequest ||= requestAnimationFrame(() => {
      if (this.layout.moving) {
        this.layout.step();
        if (this.camera.autoFit) this.frameAll();
      }
      this.frameRequest = 0;
      this.draw();
      if (this.layout.moving) this.redraw();
    });
  };

  private draw(): void {
    const { view, width, height } = this.camera;
    const { layout } = this;
    const context = this.canvas.getContext("2d");
    if (!context || width === 0) return;
    const active = this.nodeOf(this.activeGuid);
    this.palette ??= readPalette(this.canvas);
    context.setTransform(this.canvas.width / width, 0, 0, this.canvas.height / height, 0, 0);
    paint(context, { layout, view, width, height, palette: this.palette, active, open: this.openNode });
    this.canvas.ariaBusy = String(layout.moving);

    const { style, dataset } = this.marker;
    this.marker.hidden = !active;
    if (!active) return;
    const [x, y] = view.apply([active.x, active.y]);
    style.translate = `${x}px ${y}px`;
    style.setProperty("--radius", `${radiusAt(view.k)}px`);
    style.setProperty("--x", `${x}px`);
    const above = y > height - TOOLTIP_HEIGHT || (y > TOOLTIP_HEIGHT && clearSide(layout, active) < 0);
    dataset.side = above ? "above" : "below";
  }
}
