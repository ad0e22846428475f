// Plays random runs, edits, moves and kills on the real command, against the rules of docs/results.md.
import * as fc from 'fast-check';
import { hash } from 'node:crypto';
import { copyFileSync, cpSync, existsSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { QUICK, readTable, scratch, tffmWith, visibleFiles, writeSample } from './run.ts';

const at = scratch();
const PICTURES = 12;
const picture = (i: number): string => at(`pictures/${i}.jpg`);
const checksum = (file: string): string => hash('sha256', readFileSync(file));

const which = fc.nat(30);
const options = fc.record({
  batch: fc.constantFrom(0, 0, 1),
  repair: fc.constantFrom(false, false, true),
  flags: fc.subarray(['--measure-anyway', '--redo']),
  format: fc.constantFrom('png', 'json', 'png,overlay'),
  killAt: fc.option(fc.integer({ min: 1, max: 24 }), { freq: 2, nil: undefined }),
});
const step = fc.oneof(
  { weight: 5, arbitrary: fc.record({ kind: fc.constant('run' as const), options }) },
  { weight: 2, arbitrary: fc.record({ kind: fc.constant('edit' as const), which }) },
  { weight: 3, arbitrary: fc.record({ kind: fc.constantFrom('add', 'rename', 'copy', 'spoil', 'replace'), which }) },
);

let games = 0;

async function play(steps: (typeof step extends fc.Arbitrary<infer Step> ? Step : never)[]): Promise<void> {
  const game = `game${games++}`;
  const out = at(game, 'out');
  let [cohort, pictures, names] = [at(game, 'cohort'), 0, 0];
  for (const name of ['0/a', '0/b', '1/a']) copyFileSync(picture(pictures++), at(game, `cohort/${name}.jpg`));
  const theirs = new Map<string, string>();
  const spoilt = new Map<string, Buffer>();
  const inputs = () => visibleFiles(cohort).map((name) => path.join(cohort, name));
  const currentTable = () => visibleFiles(out).find((name) => name.endsWith('.csv') && !theirs.has(name));
  const doneRows = () => (currentTable() ? readTable(out, currentTable()) : []).filter((row) => row.status === 'done');
  const run = (batches: number[], killAt: number | undefined, ...flags: string[]) =>
    tffmWith(
      { KILL_AT_STEP: String(killAt ?? '') },
      ...['segment', ...batches.map((batch) => `${cohort}/${batch}`), '--out', out, '--threads', '1'],
      ...[...QUICK.slice(0, 2), ...flags],
    );
  const mend = (): void => {
    for (const [name, bytes] of spoilt) writeFileSync(path.join(cohort, name), bytes);
    spoilt.clear();
  };
  const measured = new Set<string>();
  run([0], undefined, '--no-repair');

  for (const step of steps) {
    if (step.kind === 'run') {
      const { batch, repair, flags, format, killAt } = step.options;
      const before = visibleFiles(out);
      const { stderr } = run([batch], killAt, ...flags, '--format', format, ...(repair ? [] : ['--no-repair']));
      expect(stderr).not.toMatch(/\n\s+at |Another run/);
      // Only a renamed input's outputs go, and a table that another has replaced.
      if (names === 0)
        expect(visibleFiles(out)).toEqual(expect.arrayContaining(before.filter((name) => !name.endsWith('.csv'))));
      expect(new Set(doneRows().map((row) => row.repaired)).size).toBeLessThanOrEqual(1);
      for (const row of doneRows()) if (row.vessel_area_px2) measured.add(row.input_sha256);
    } else if (step.kind === 'edit') {
      const candidates = [...visibleFiles(out), 'a.json', 'b.overlay.png'];
      const name = candidates[step.which % candidates.length];
      theirs.set(name, `edit ${theirs.size}`);
      writeFileSync(path.join(out, name), theirs.get(name)!);
    } else {
      mend();
      const file = inputs()[step.which % inputs().length];
      if (step.kind === 'add') copyFileSync(picture(pictures++), `${path.dirname(file)}/new${pictures}.jpg`);
      if (step.kind === 'replace') copyFileSync(picture(pictures++), file);
      if (step.kind === 'rename') renameSync(file, `${path.dirname(file)}/renamed${names++}.jpg`);
      if (step.kind === 'copy') cpSync(cohort, (cohort += '+'), { recursive: true });
      if (step.kind === 'spoil') {
        spoilt.set(path.relative(cohort, file), readFileSync(file));
        writeFileSync(file, 'no picture');
      }
    }
    for (const [name, content] of theirs) expect(readFileSync(path.join(out, name), 'utf8')).toBe(content);
  }

  // Whatever came before, a whole run ends with each eye once. It is refused only for a picture that is gone.
  mend();
  const last = run([0, 1], undefined, '--no-repair', '--redo');
  for (const [name, content] of theirs) expect(readFileSync(path.join(out, name), 'utf8')).toBe(content);
  if (last.status === 1) return expect(last.stderr).toContain('is gone or has changed');
  for (const file of inputs()) {
    const rows = doneRows().filter((row) => row.input_sha256 === checksum(file));
    expect(rows.map((row) => row.input)).toEqual([file]);
    expect(existsSync(`${out}/${rows[0].output}.png`)).toBe(true);
    if (measured.has(checksum(file))) expect(rows[0].vessel_area_px2).toMatch(/\d/);
  }
}

test('no history loses a file of theirs, a result or a measurement, doubles an eye, or pools unlike results', async () => {
  for (let i = 0; i < PICTURES; i++) await writeSample(80 + i, picture(i));
  const history = fc.array(step, { minLength: 6, maxLength: PICTURES - 3 });
  await fc.assert(fc.property(history, play), {
    seed: Number(process.env.SEED ?? 14),
    numRuns: 12,
    endOnFailure: true,
  });
});
