import { SquareKanban } from "lucide-preact";
import type { View } from "../../common/view";
import { Board } from "./Board";
import { t } from "./messages";

export const boardView: View = { id: "board", name: () => t.board, icon: SquareKanban, Screen: Board };
