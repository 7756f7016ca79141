import type { Attachment } from "../api/types";
import { useAttachmentUrl } from "../state/queries";

/** This clone can serve the file. */
export const hasBytes = ({ hash, missing }: Attachment) => hash !== null && !missing;

/** SVG is left out: it can carry script, so it is only ever downloaded. */
export const isPicture = (file: Attachment) =>
  hasBytes(file) && /^image\/(png|jpeg|gif|webp|avif|bmp)$/.test(file.mimeType);

/** Shows an image that is attached to the ticket `guid`. */
export function Picture({ guid, file, alt }: { guid: string; file: Attachment; alt: string }) {
  return <img src={useAttachmentUrl(guid, file.id)} alt={alt} loading="lazy" />;
}
