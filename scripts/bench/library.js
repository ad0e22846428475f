// Times the built library on one photograph, stage by stage, and prints each run's [wall, CPU] milliseconds as JSON.
import * as tffm from 'tffm-vessels';

const [file, runs] = process.argv.slice(2);

function clock() {
  const { user, system } = process.cpuUsage();
  return [performance.now(), (user + system) / 1000];
}

async function timeStages(segmenter) {
  const stages = {};
  let last = clock();
  const onStage = (stage) => {
    const now = clock();
    stages[stage] = now.map((time, i) => time - last[i]);
    last = now;
  };
  const photograph = await tffm.openPhotograph(file);
  onStage('read and decode');
  const { masks, prediction, landmarks, provenance } = await segmenter.segment(photograph, { onStage });
  const { classes } = tffm.analyseConnectivity(masks, prediction.field);
  onStage('graph and metrics');
  const graphs = Object.fromEntries(Object.entries(classes).map(([name, { graph }]) => [name, graph]));
  tffm.measureVessels({ masks, graphs, field: prediction.field, landmarks });
  onStage('measurements');
  await tffm.encodePng(tffm.labelsFromMasks(masks));
  onStage('PNG');
  tffm.writeSeg(masks, photograph, provenance);
  onStage('SEG');
  return stages;
}

async function main() {
  const segmenter = await tffm.createSegmenter();
  await timeStages(segmenter);
  const timings = [];
  while (timings.length < Number(runs)) timings.push(await timeStages(segmenter));
  console.log(JSON.stringify(timings));
}

main();
