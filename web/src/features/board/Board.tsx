import "./board.css";
import { useEffect, useRef } from "preact/hooks";
import { useShortcuts } from "../../shortcuts/bindings";
import { project } from "../../state/session";
import { FilterBar } from "../../ticket/FilterBar";
import {
  moveAcrossLanes,
  moveOnAfterVerdicts,
  moveWithinLane,
  stepAcrossLanes,
  stepWithinLane,
} from "./cursor";
import { scrollWhileDragging, watchDrags } from "./drag";
import { Lane } from "./Lane";
import { LANES, toggleDrawer } from "./lanes";
import { OfferNotice } from "./Offer";

export function Board() {
  const scroller = useRef<HTMLDivElement>(null);
  useEffect(watchDrags, []);
  useEffect(moveOnAfterVerdicts, []);
  useEffect(() => (scroller.current ? scrollWhileDragging(scroller.current) : undefined), []);
  useShortcuts({
    next: () => stepWithinLane(1),
    previous: () => stepWithinLane(-1),
    left: () => stepAcrossLanes(-1),
    right: () => stepAcrossLanes(1),
    moveDown: () => moveWithinLane(1),
    moveUp: () => moveWithinLane(-1),
    moveLeft: () => moveAcrossLanes(-1),
    moveRight: () => moveAcrossLanes(1),
    toggleThinking: () => toggleDrawer("Thinking"),
    toggleComplete: () => toggleDrawer("Complete"),
  });

  return (
    <>
      <OfferNotice />
      <FilterBar />
      <div ref={scroller} class="board">
        <div class="lanes" key={project.value.guid}>
          {LANES.map((lane) => (
            <Lane key={lane} lane={lane} />
          ))}
        </div>
      </div>
    </>
  );
}
