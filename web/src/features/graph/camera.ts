import { type Selection, select } from "d3-selection";
import { type D3ZoomEvent, zoom, zoomIdentity, zoomTransform } from "d3-zoom";
import type { Point } from "./seed";

const ZOOM = { min: 0.02, max: 3, fitted: 1.2 };
/** The margin around the graph leaves room for titles. */
const MARGIN = { x: 90, y: 64 };
/** The controls lie along the bottom edge. */
const CONTROLS_HEIGHT = 32;

const clamp = (value: number, min: number, max: number) => Math.min(Math.max(value, min), max);

/** Pan and zoom, by wheel, drag, pinch or command. */
export class Camera {
  width = 0;
  height = 0;
  /** While this is true, the camera keeps the whole graph in view. Panning or zooming turns it off. */
  autoFit = true;
  private readonly behaviour = zoom<HTMLCanvasElement, unknown>().scaleExtent([ZOOM.min, ZOOM.max]);
  private readonly selection: Selection<HTMLCanvasElement, unknown, null, undefined>;

  constructor(
    private readonly canvas: HTMLCanvasElement,
    moved: () => void,
  ) {
    this.behaviour.clickDistance(4).on("zoom", ({ sourceEvent }: D3ZoomEvent<HTMLCanvasElement, unknown>) => {
      if (sourceEvent) this.autoFit = false;
      moved();
    });
    this.selection = select(canvas).call(this.behaviour).on("dblclick.zoom", null);
  }

  get view() {
    return zoomTransform(this.canvas);
  }

  frame(points: Point[]): void {
    if (points.length === 0) return;
    const span = (axis: keyof Point, room: number) => {
      const values = points.map((point) => point[axis]);
      const min = Math.min(...values);
      const max = Math.max(...values);
      const margin = Math.min(MARGIN[axis], room / 8);
      return { middle: (min + max) / 2, zoom: (room - 2 * margin) / (max - min || 1) };
    };
    const height = this.height - CONTROLS_HEIGHT;
    const across = span("x", this.width);
    const down = span("y", height);
    const wanted = zoomIdentity
      .translate(this.width / 2, height / 2)
      .scale(clamp(Math.min(across.zoom, down.zoom), ZOOM.min, ZOOM.fitted))
      .translate(-across.middle, -down.middle);
    this.behaviour.transform(this.selection, wanted);
  }

  zoomBy(factor: number, around?: Point): void {
    this.autoFit = false;
    this.behaviour.scaleBy(this.selection, factor, around && this.view.apply([around.x, around.y]));
  }

  /** Pans just far enough to bring a point into sight. */
  reveal(point: Point): void {
    const [x, y] = this.view.apply([point.x, point.y]);
    const shift = (at: number, room: number) => (clamp(at, MARGIN.y, room - MARGIN.y) - at) / this.view.k;
    this.behaviour.translateBy(this.selection, shift(x, this.width), shift(y, this.height));
  }
}
