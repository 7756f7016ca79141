import "./graph.css";
import { hashKey, keepPreviousData, useQuery } from "@tanstack/preact-query";
import { EyeOff, Scissors, SearchX, Waypoints } from "lucide-preact";
import { useMemo } from "preact/hooks";
import { api } from "../../api/client";
import { LoadFailure } from "../../common/LoadFailure";
import { formatNumber } from "../../i18n/format";
import { navigate } from "../../state/route";
import { FilterBar } from "../../ticket/FilterBar";
import { clearFilters, filter, isFiltered } from "../../ticket/filter";
import { Button } from "../../ui/Button";
import { Empty, Notice } from "../../ui/Notice";
import { hidden, Legend } from "./Legend";
import { t } from "./messages";
import { visibleNetwork } from "./network";
import { Stage } from "./Stage";

export function Graph() {
  const wanted = filter.value;
  const { data, error } = useQuery({
    queryKey: ["graph", wanted],
    // The result carries its filter's hash, because it stays on screen while the next filter's result loads.
    queryFn: async () => ({ ...(await api.graph(wanted)), question: hashKey([wanted]) }),
    placeholderData: keepPreviousData,
  });
  const off = hidden().join();
  const network = useMemo(() => data && visibleNetwork(data, off.split(",")), [data, off]);
  const size = network?.vertices.size ?? 0;

  return (
    <div class="graph">
      <FilterBar>
        {network && size > 0 && (
          <span class="faint push wide-only" role="status">
            {t.size(formatNumber(size), formatNumber(network.edges.length))}
          </span>
        )}
      </FilterBar>
      {data?.truncated && (
        <Notice icon={Scissors} tone="warning">
          <p>{t.cutShort(formatNumber(data.nodes.length))}</p>
        </Notice>
      )}
      <div class="graph-stage">
        {error && !data && <LoadFailure error={error} />}
        {data && size === 0 && <Nothing hiddenByLegend={data.edges.length > 0} />}
        {data && network && size > 0 && <Stage network={network} subject={data.question + off} />}
      </div>
      {data && data.edges.length > 0 && <Legend graph={data} />}
    </div>
  );
}

function Nothing({ hiddenByLegend }: { hiddenByLegend: boolean }) {
  if (hiddenByLegend) {
    return (
      <Empty icon={EyeOff} title={t.allHidden}>
        <Button variant="outline" onClick={() => navigate({ hide: null })}>
          {t.showAll}
        </Button>
      </Empty>
    );
  }
  if (!isFiltered.value) return <Empty icon={Waypoints} title={t.noLinks} text={t.noLinksHint} />;
  return (
    <Empty icon={SearchX} title={t.noMatch} text={t.noMatchHint}>
      <Button variant="outline" onClick={clearFilters}>
        {t.clearFilters}
      </Button>
    </Empty>
  );
}
