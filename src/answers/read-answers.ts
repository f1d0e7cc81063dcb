// Reads an answer file. It comes from outside the team, and an e-mail program may have wrapped, quoted or encoded it.
import { existsSync, statSync } from 'node:fs';
import { gunzipSync } from 'node:zlib';
import * as v from 'valibot';
import { type AnswerFile, LONGEST_NAME, LONGEST_TITLE, markerOf, oneLine } from '../core/answer-file.js';
import { codeOf, VerifyError } from '../core/errors.js';
import { LIMITS, notesProblem, sizeLabel } from '../core/limits.js';
import { isRecord, parseJson } from '../core/text.js';
import { decodeText, readBytes } from '../files/text-file.js';
import { startOf } from '../ledger/read-run.js';
import { parseMessage } from '../mail/message.js';

const MOST_ANSWERS = 5000;
const MOST_BLOCKS = 20;
const AGAIN = 'Ask for the saved file itself, as an attachment.';
/** What wrapping, quoting, quoted-printable and HTML put between characters. */
const NOISE = /=\r?\n|=[0-9A-F]{2}|<\/?[a-z][^<>]{0,500}>|&#?\w{1,8};/g;

const id = v.pipe(v.string(), v.regex(/^[0-9a-f]{16}$/));
const word = v.pipe(v.string(), v.maxLength(250));
const words = v.pipe(v.array(word), v.maxLength(20 * MOST_ANSWERS));
const line = (most: number): v.GenericSchema<string> => v.pipe(v.string(), v.maxLength(most), v.transform(oneLine));
const Screen = v.object({ run: word, id: word, code: word, picture: v.nullable(word), knew: words });
const Answer = v.pipe(
  v.object({
    id,
    screens: v.pipe(v.array(Screen), v.nonEmpty()),
    verdict: v.picklist(['P', 'I', 'S', 'N']),
    notes: v.pipe(
      v.string(),
      v.trim(),
      v.check((notes) => notesProblem(notes) === null),
    ),
    both: v.optional(v.boolean()),
    causes: v.optional(v.pipe(words, v.nonEmpty())),
  }),
  v.check(({ screens, causes }) => causes !== undefined || screens.length === 1),
);
const Schema: v.GenericSchema<unknown, AnswerFile> = v.pipe(
  v.object({
    v: v.literal(1),
    sheet: id,
    serial: v.pipe(v.number(), v.safeInteger(), v.minValue(1)),
    name: v.pipe(line(LONGEST_NAME), v.nonEmpty()),
    at: v.pipe(
      v.string(),
      v.isoTimestamp(),
      v.check((at) => !Number.isNaN(Date.parse(at))),
    ),
    run: word,
    answers: v.pipe(v.array(Answer), v.maxLength(MOST_ANSWERS)),
    titles: v.pipe(
      v.array(v.object({ id, screen: Screen, causes: words, text: line(LONGEST_TITLE) })),
      v.maxLength(MOST_ANSWERS),
    ),
    accepts: v.optional(v.object({ code: word, commit: v.nullable(word), covers: words })),
  }),
  v.check(({ accepts, answers }) => !accepts || answers.length === 0),
);

function unpacked(block: string): unknown {
  try {
    return parseJson(gunzipSync(Buffer.from(block, 'base64'), { maxOutputLength: LIMITS.answerBytes }).toString());
  } catch (error) {
    throw new VerifyError(
      codeOf(error) === 'ERR_BUFFER_TOO_LARGE'
        ? `its answer is over the limit of ${sizeLabel(LIMITS.answerBytes)}.`
        : `characters of its answer were lost or changed on the way. ${AGAIN}`,
    );
  }
}

function answerIn(block: string): AnswerFile {
  const data = unpacked(block);
  if (isRecord(data) && typeof data.v === 'number' && data.v > 1)
    throw new VerifyError('a later release of cabinet-verify wrote its page. Upgrade, and import it again.');
  const parsed = v.safeParse(Schema, data, { abortEarly: true });
  if (parsed.success) return parsed.output;
  const where = v.getDotPath(parsed.issues[0]) ?? 'its form';
  throw new VerifyError(`its answer is not as a page writes it (${where} is wrong). ${AGAIN}`);
}

/** Each distinct answer between its two lines. A thread may quote one several times. */
function blocksIn(text: string): string[] {
  const letters = (each: string): string =>
    each
      .replace(/&(#43|#x2b|plus);/gi, '+')
      .replace(/&(#47|#x2f|sol);/gi, '/')
      .replace(NOISE, '')
      .replace(/[^A-Za-z0-9+/]/g, '');
  const blocks = letters(text)
    .split(letters(markerOf('BEGIN')))
    .slice(1)
    .map((rest) => {
      const end = rest.indexOf(letters(markerOf('END')));
      if (end < 0) throw new VerifyError(`its answer is cut short: the line "${markerOf('END')}" is missing. ${AGAIN}`);
      return rest.slice(0, end);
    });
  return [...new Set(blocks)];
}

/** Oldest first. */
export async function answersIn(bytes: Buffer): Promise<AnswerFile[]> {
  const text = decodeText(bytes);
  const message = /^MIME-Version:/im.test(text) ? await parseMessage(bytes).catch(() => null) : null;
  const parts = message && [
    message.text || message.html,
    ...message.attachments.map((each) => decodeText(each.content)),
  ];
  const blocks = [...new Set((parts ?? []).flatMap((part) => blocksIn(part ?? '')))];
  const found = blocks.length > 0 ? blocks : blocksIn(text);
  if (found.length === 0)
    throw new VerifyError(`it holds no answer. One starts with the line "${markerOf('BEGIN')}". ${AGAIN}`);
  if (found.length > MOST_BLOCKS)
    throw new VerifyError(`it holds more than ${MOST_BLOCKS} answers. Import them apart.`);
  return found.map(answerIn).sort((a, b) => a.serial - b.serial);
}

function bytesOf(path: string): Buffer {
  if (!existsSync(path)) throw new VerifyError('there is no such file.');
  if (startOf(path, 1024).includes('<meta name="generator" content="cabinet-verify">'))
    throw new VerifyError(
      'it is the page that was sent out, and holds no answer. Ask for the small text file that its button saves.',
    );
  if (statSync(path).size > LIMITS.answerBytes)
    throw new VerifyError(`it is over the limit of ${sizeLabel(LIMITS.answerBytes)} for an answer. ${AGAIN}`);
  return readBytes(path, LIMITS.answerBytes);
}

export async function readAnswers(path: string): Promise<AnswerFile[]> {
  try {
    return await answersIn(bytesOf(path));
  } catch (error) {
    throw error instanceof VerifyError ? new VerifyError(`Cannot import ${path}: ${error.message}`) : error;
  }
}
