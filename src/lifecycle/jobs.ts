import type { Job } from "../platform/jobs";

export async function runJobs({ messages }: MessageBatch<Job>, env: Env, context: ExecutionContext): Promise<void> {
  for (const message of messages) {
    // Under waitUntil a slow site does not occupy the consumer. A job that dies is revived from its stored state.
    context.waitUntil(runJob(env, message.body).catch((error) => console.error(`${message.body.kind} failed`, error)));
    message.ack();
  }
}

async function runJob(_env: Env, job: Job): Promise<void> {
  switch (job.kind) {
    case "turn":
    case "analyse":
    case "delete_crawl":
      return;
  }
}
