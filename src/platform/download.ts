import { Problem } from "./problem";

export const BREAK_NOTICE = "EXPORT INCOMPLETE.";

export interface Download {
  fileName: string;
  contentType: string;
  /** The last text of a file that broke off: `notice` in the file's own syntax. */
  breakOff(notice: string): string;
}

/**
 * Streams text as an attachment, reading no further ahead than the client. An error before the first piece is thrown,
 * while there is still a status to give it. A later one ends the file with a notice and then breaks the transfer.
 */
export async function downloadResponse(download: Download, pieces: AsyncGenerator<string>): Promise<Response> {
  const encoder = new TextEncoder();
  const first = await pieces.next();

  async function* bytes() {
    try {
      if (!first.done) yield encoder.encode(first.value);
      for await (const piece of pieces) if (piece) yield encoder.encode(piece);
    } catch (error) {
      const cause = error instanceof Problem ? error.message : "Download it again. The Worker's log has the cause.";
      // A proxy may pass a broken transfer on as a short one, so the file itself must tell.
      yield encoder.encode(download.breakOff(`${BREAK_NOTICE} ${cause}`));
      throw error;
    }
  }

  const source = bytes();
  const body = new ReadableStream<Uint8Array>(
    {
      async pull(controller) {
        const { done, value } = await source.next();
        if (done) controller.close();
        else controller.enqueue(value);
      },
    },
    { highWaterMark: 0 },
  );
  return new Response(body, {
    headers: {
      "content-type": `${download.contentType}; charset=utf-8`,
      "content-disposition": `attachment; filename="${download.fileName.replace(/[^\w.-]+/g, "-")}"`,
      "x-content-type-options": "nosniff",
      "cache-control": "no-store",
    },
  });
}
