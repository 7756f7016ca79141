import "./board.css";
import { useEffect, useRef } from "preact/hooks";
import { useShortcuts } from "../../shortcuts/bindings";
import { project } from "../../state/session";
import { FilterBar } from "../../ticket/FilterBar";
import {
  moveAcrossLanes,
  moveWithinLane,
  openNextAfterDecisions,
  stepAcrossLanes,
  stepWithinLane,
} from "./cursor";
import { scrollWhileDragging, watchDrags } from "./drag";
import { Lane } from "./Lane";
import { LANES, toggleLane } from "./lanes";
import { PendingMoveNotice } from "./PendingMove";

export function Board() {
  const scroller = useRef<HTMLDivElement>(null);
  useEffect(watchDrags, []);
  useEffect(openNextAfterDecisions, []);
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
    toggleThinking: () => toggleLane("Thinking"),
    toggleComplete: () => toggleLane("Complete"),
  });

  return (
    <>
      <PendingMoveNotice />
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
