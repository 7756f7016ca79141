import { useQuery } from "@tanstack/preact-query";
import { api } from "../../api/client";
import type { Ticket } from "../../api/types";
import { hasCode } from "../../platform";
import { Section } from "../../ui/Section";
import { Commit } from "./Commit";
import { t } from "./messages";

function RecordedCommit({ sha }: { sha: string }) {
  const { data } = useQuery({
    queryKey: ["commit", sha],
    queryFn: () =>
      api.commit(sha).catch((error) => (hasCode(error, "not-found") ? null : Promise.reject(error))),
    // A commit never changes, but one that is missing may yet be fetched.
    staleTime: ({ state }) => (state.data ? "static" : Number.POSITIVE_INFINITY),
  });
  return <Commit sha={sha} commit={data} />;
}

export function Commits({ commits }: Pick<Ticket, "commits">) {
  if (commits.length === 0) return null;
  return (
    <Section title={t.commits}>
      <ul class="commits">
        {commits.map(({ sha }) => (
          <RecordedCommit key={sha} sha={sha} />
        ))}
      </ul>
    </Section>
  );
}
