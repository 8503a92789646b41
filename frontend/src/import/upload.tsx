import { FileUp } from "lucide-react";
import { useState } from "react";
import { ApiError, CSRF, type Schemas } from "@/api/client";
import { useLocale } from "@/i18n/locale";
import { CARD } from "@/ui/content";
import { ErrorNotice, Progress } from "@/ui/feedback";

const MAX_MIB = 64;

export function DropZone({ onUploaded }: { onUploaded: (id: string) => void }) {
  const { messages, language } = useLocale();
  const t = messages.import;
  const [share, setShare] = useState<number>();
  const [error, setError] = useState<ApiError>();

  async function take(file: File | undefined) {
    if (!file) return;
    if (file.size > MAX_MIB * 2 ** 20) return setError(new ApiError(413, t.tooLarge({ size: MAX_MIB })));
    setError(undefined);
    setShare(0);
    try {
      await file.slice(0, 1).arrayBuffer(); // fails at once for a folder, or a file that is only in the cloud
      onUploaded((await upload(file, language.code, setShare)).id);
    } catch (error) {
      setError(error instanceof ApiError ? error : new ApiError(400, t.unreadable));
      setShare(undefined);
    }
  }

  if (share !== undefined) {
    return (
      <div className={`${CARD} p-5`}>
        <Progress label={t.sending} share={share} />
      </div>
    );
  }
  return (
    <>
      {/* The input covers the box, so the browser itself takes a dropped file. */}
      <label className="relative flex flex-col items-center gap-2 rounded-2xl border-2 border-dashed border-brand bg-card px-5 py-10 text-center outline-offset-2 outline-brand hover:bg-brand-soft has-focus-visible:outline-3">
        <FileUp className="size-9 text-brand" />
        <span className="text-lg font-semibold text-brand">{t.drop}</span>
        <span className="max-w-md text-muted">{t.dropNote({ size: MAX_MIB })}</span>
        <input
          type="file"
          className="absolute inset-0 size-full cursor-pointer opacity-0"
          onChange={({ target }) => take(target.files?.[0])}
        />
      </label>
      <ErrorNotice error={error} />
    </>
  );
}

/** Sends a file. Unlike fetch, XMLHttpRequest says how much has gone, which matters on a farm's Wi-Fi. */
function upload(file: File, lang: string, onProgress: (share: number) => void) {
  return new Promise<Schemas["Upload"]>((resolve, reject) => {
    const request = new XMLHttpRequest();
    request.open("POST", `/api/internal/uploads?${new URLSearchParams({ name: file.name, lang })}`);
    for (const [name, value] of Object.entries({ ...CSRF, "Content-Type": "application/octet-stream" })) {
      request.setRequestHeader(name, value);
    }
    request.responseType = "json";
    request.upload.onprogress = ({ loaded, total }) => onProgress(loaded / (total || 1));
    request.onloadend = () =>
      request.status === 201 ? resolve(request.response) : reject(ApiError.from(request.status, request.response));
    request.send(file);
  });
}
