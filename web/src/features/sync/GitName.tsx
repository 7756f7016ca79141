import { escapeInvisible } from "../../api/sync";

/** A remote's URL or a ref's name. It comes from the repository, so it is always text and never a link. */
export function GitName({ name }: { name: string }) {
  return (
    <span class="git-name" dir="ltr" translate={false}>
      {escapeInvisible(name)}
    </span>
  );
}
