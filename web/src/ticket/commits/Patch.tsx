import { useSignal } from "@preact/signals";
import { useQuery } from "@tanstack/preact-query";
import { Scissors } from "lucide-preact";
import { useMemo } from "preact/hooks";
import { api } from "../../api/client";
import { LoadFailure } from "../../common/LoadFailure";
import { Button } from "../../ui/Button";
import { Notice, WithCode } from "../../ui/Notice";
import { FilePath } from "./FilePath";
import { t } from "./messages";
import { escapeControls, type FilePatch, type Line, readPatch } from "./parsePatch";

const FILES_AT_ONCE = 30;
const FIRST_LINES = 150;
const FURTHER_LINES = 2000;

/** A commit's diff. `sha` is the full hash, so the diff can be cached for good. */
export function Patch({ sha }: { sha: string }) {
  const { data, error } = useQuery({
    queryKey: ["diff", sha],
    queryFn: () => api.diff(sha),
    staleTime: ({ state }) => (state.data ? "static" : Number.POSITIVE_INFINITY),
  });
  const files = useMemo(() => readPatch(data?.patch ?? ""), [data]);
  const shown = useSignal(FILES_AT_ONCE);
  if (!data) return error && <LoadFailure error={error} />;

  return (
    <div class="patch">
      {files.length === 0 && !data.truncated && <p class="faint">{t.empty}</p>}
      {files.slice(0, shown.value).map((file, index) => (
        <File key={index} file={file} />
      ))}
      {files.length > shown.value && (
        <Button
          variant="outline"
          onClick={() => {
            shown.value += FILES_AT_ONCE;
          }}
        >
          {t.moreFiles(files.length - shown.value)}
        </Button>
      )}
      {data.truncated && (
        <Notice icon={Scissors} tone="warning">
          <p>
            <WithCode text={t.truncated(sha.slice(0, 12))} />
          </p>
        </Notice>
      )}
    </div>
  );
}

function File({ file }: { file: FilePatch }) {
  const { path, lines, oldMode, newMode } = file;
  const shown = useSignal(FIRST_LINES);
  const marks = [
    file.isCreate && t.created,
    file.isDelete && t.deleted,
    file.isBinary && t.binary,
    oldMode && newMode && oldMode !== newMode && t.mode(oldMode, newMode),
  ];
  return (
    <div class="patch-file">
      <div class="patch-name row wrap">
        <FilePath path={path} />
        {marks.map(
          (mark) =>
            mark && (
              <span key={mark} class="chip">
                {mark}
              </span>
            ),
        )}
      </div>
      {lines.slice(0, shown.value).map((line, index) => (
        <Row key={index} {...line} />
      ))}
      {lines.length > shown.value && (
        <Button
          onClick={() => {
            shown.value += FURTHER_LINES;
          }}
        >
          {t.moreLines(lines.length - shown.value)}
        </Button>
      )}
    </div>
  );
}

const TAGS = { added: "ins", removed: "del", kept: "span", hunk: "span" } as const;

function Row({ kind, number, text }: Line) {
  const Tag = TAGS[kind];
  return (
    <div class={`patch-line ${kind}`} data-number={number}>
      <Tag>{escapeControls(text)}</Tag>
    </div>
  );
}
