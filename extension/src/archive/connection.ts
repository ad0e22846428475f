import { t } from '../translate.ts';

export interface Answer {
  status: number;
  /** The Content-Type. */
  type: string;
  bytes: Uint8Array<ArrayBuffer>;
}

export interface ConnectionSettings {
  authorization(): Record<string, string>;
  /** The seconds that an archive may stay silent. */
  timeout(): number;
  /** Starts a new sign-in, or else says what stands in its way. */
  signIn(): string | undefined;
}

interface Request {
  accept: string;
  upload?: { type: string; body: Blob };
  /** The reader's Cancel. */
  signal?: AbortSignal;
}

/** Nothing tells how far an upload has come, so it gets the time that it would take on a slow line. */
const SLOW_BYTES_PER_SECOND = 100_000;

/** Requests to an archive. Each ends in an answer, or in an error that a reader can act on. */
export class Connection {
  private readonly settings: ConnectionSettings;

  constructor(settings: ConnectionSettings) {
    this.settings = settings;
  }

  async send(url: string, request: Request): Promise<Answer> {
    const answer = await this.exchange(url, request);
    if (answer.status === 401) {
      throw new Error([t('The archive asks for a sign-in (status 401).'), this.settings.signIn()].join(' ').trim());
    }
    // Our own server says in plain text why it could not pass the request on.
    if (answer.status === 502 && answer.type.startsWith('text/plain')) {
      throw new Error(new TextDecoder().decode(answer.bytes.subarray(0, 300)));
    }
    return answer;
  }

  private async exchange(url: string, { accept, upload, signal }: Request): Promise<Answer> {
    const seconds = this.settings.timeout();
    const silence = new AbortController();
    let timer: ReturnType<typeof setTimeout> | undefined;
    const wait = (longer = 0): void => {
      clearTimeout(timer);
      timer = setTimeout(() => silence.abort(), 1000 * (seconds + longer));
    };
    try {
      wait((upload?.body.size ?? 0) / SLOW_BYTES_PER_SECOND);
      const response = await fetch(url, {
        method: upload ? 'POST' : 'GET',
        headers: { ...this.settings.authorization(), Accept: accept, ...(upload && { 'Content-Type': upload.type }) },
        body: upload?.body,
        signal: signal ? AbortSignal.any([silence.signal, signal]) : silence.signal,
      });
      const watch = new TransformStream({ transform: (chunk, stream) => (wait(), stream.enqueue(chunk)) });
      const bytes = new Uint8Array(await new Response(response.body?.pipeThrough(watch)).arrayBuffer());
      return { status: response.status, type: response.headers.get('Content-Type') ?? '', bytes };
    } catch (error) {
      const message = silence.signal.aborted
        ? t('The archive sent nothing for {seconds} s.', { seconds })
        : t('The connection to the archive was cut off.');
      throw new Error(message, { cause: error });
    } finally {
      clearTimeout(timer);
    }
  }
}
