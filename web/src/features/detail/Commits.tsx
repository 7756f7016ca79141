import { GitCommitHorizontal } from "lucide-preact";
import type { Commit } from "../../api/types";
import { copy } from "../../ticket/actions";
import { Ago } from "../../ui/Ago";
import { Section } from "../../ui/Section";
import { t } from "./messages";

export const shortSha = (sha: string) => sha.slice(0, 10);

export function Commits({ commits }: { commits: Commit[] }) {
  if (commits.length === 0) return null;
  return (
    <Section title={t.commits}>
      <ul>
        {commits.map(({ sha, at }) => (
          <li key={sha} class="line">
            <GitCommitHorizontal />
            <button type="button" title={t.copySha(sha)} onClick={() => copy(sha)}>
              <code>{shortSha(sha)}</code>
            </button>
            <span class="push">
              <Ago time={at} />
            </span>
          </li>
        ))}
      </ul>
    </Section>
  );
}
