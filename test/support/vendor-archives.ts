// Stand-ins on loopback for archives that the tests cannot run. Each follows what its vendor publishes:
// Azure's conformance statement v2, the AWS HealthImaging developer guide, and dcm4chee's StowRS and QidoRS.
import { data as dcmjs } from 'dcmjs';
import express, { type RequestHandler } from 'express';
import { once } from 'node:events';
import type { AddressInfo } from 'node:net';
import { readDataset } from '../../src/dicom/dataset.ts';

export type Vendor = 'Azure' | 'AWS' | 'dcm4chee';

const STUDY = ['StudyInstanceUID', 'StudyDate', 'StudyDescription', 'PatientID', 'PatientName'];
const INSTANCE = ['SeriesInstanceUID', 'SOPInstanceUID', 'SOPClassUID', 'Modality', 'ImageLaterality'];
const NUMBERS = ['InstanceNumber', 'Rows', 'Columns'];
type Fields = Record<string, string | number | undefined>;

function dicomJson(fields: Fields): object {
  return Object.fromEntries(
    Object.entries(fields).flatMap(([keyword, value]) => {
      const { tag, vr } = dcmjs.DicomMetaDictionary.nameMap[keyword]!;
      const Value = [vr === 'PN' ? { Alphabetic: value } : value];
      return value === undefined ? [] : [[tag.replace(/\W/g, ''), { vr, Value }]];
    }),
  );
}

export async function startArchive(vendor: Vendor) {
  const instances: { fields: Fields; bytes?: Uint8Array }[] = [];
  const fieldsOf = (bytes: Uint8Array): Fields => {
    const dataset = readDataset(bytes);
    const read = (keyword: string) => (NUMBERS.includes(keyword) ? dataset.number(keyword) : dataset.text(keyword));
    return Object.fromEntries([...STUDY, ...INSTANCE, ...NUMBERS].map((keyword) => [keyword, read(keyword)]));
  };
  const archive = {
    url: '',
    instances,
    add: (bytes: Uint8Array) => instances.push({ fields: fieldsOf(bytes), bytes }),
    /** Set by a test, to answer before the archive does. */
    mishap: undefined as RequestHandler | undefined,
    stop: () => server.close().closeAllConnections(),
  };
  const within = (uids: Fields) =>
    instances.filter(({ fields }) => Object.entries(uids).every(([keyword, uid]) => fields[keyword] === uid));

  const matches = (value: unknown, wanted: unknown, isFuzzy = false): boolean => {
    if (wanted === undefined) return true;
    if (isFuzzy) return String(value).startsWith(String(wanted));
    return vendor === 'Azure' ? value === wanted : String(value).includes(String(wanted).replaceAll('*', ''));
  };
  const qido =
    (key: string, keywords: string[]): RequestHandler =>
    ({ query, params }, response) => {
      const [limit, offset] = [Number(query.limit ?? 100), Number(query.offset ?? 0)];
      if (vendor === 'Azure' && limit > 200) return void response.sendStatus(400);
      const all = [...new Map(within(params as Fields).map(({ fields }) => [fields[key], fields])).values()].filter(
        (fields) =>
          (!query.StudyInstanceUID || fields.StudyInstanceUID === query.StudyInstanceUID) &&
          matches(fields.PatientID, query['00100020']) &&
          matches(fields.PatientName, query.PatientName, query.fuzzymatching === 'true'),
      );
      // dcm4chee has a limit of its own, which a site sets.
      const page = all.slice(offset, offset + Math.min(limit, vendor === 'dcm4chee' ? 60 : Infinity));
      if (page.length === 0) return void response.sendStatus(204);
      const rows = page.map((fields) => dicomJson(Object.fromEntries(keywords.map((name) => [name, fields[name]]))));
      response.type('application/dicom+json').json(rows);
    };

  const app = express();
  app.use((request, response, next) => (archive.mishap ? archive.mishap(request, response, next) : next()));
  const series = '/studies/:StudyInstanceUID/series/:SeriesInstanceUID';
  app.get('/studies', qido('StudyInstanceUID', STUDY));
  app.get('/studies/:StudyInstanceUID/series', qido('SeriesInstanceUID', ['SeriesInstanceUID', 'Modality']));
  app.get(
    [`${series}/metadata`, ...(vendor === 'AWS' ? [] : ['/studies/:StudyInstanceUID/metadata'])],
    ({ params }, response) => response.json(within(params as Fields).map(({ fields }) => dicomJson(fields))),
  );
  app.get(`${series}/instances/:SOPInstanceUID`, (request, response) => {
    const bytes = within(request.params)[0]?.bytes;
    if (!bytes) return response.sendStatus(404);
    if (vendor === 'AWS') {
      const isSinglePart = request.headers.accept?.startsWith('application/dicom');
      return isSinglePart ? response.type('application/dicom').end(bytes) : response.sendStatus(406);
    }
    response.setHeader('Content-Type', 'multipart/related; type="application/dicom"; boundary="b"');
    response.end(
      Buffer.concat([Buffer.from('--b\r\nContent-Type: application/dicom\r\n\r\n'), bytes, Buffer.from('\r\n--b--')]),
    );
  });
  app.post('/studies', express.raw({ type: () => true, limit: '100mb' }), (request, response) => {
    const [body, boundary] = [request.body as Buffer, request.headers['content-type']!.split('boundary=')[1]];
    const bytes = body.subarray(body.indexOf('\r\n\r\n') + 4, body.lastIndexOf(`\r\n--${boundary}--`));
    const { SOPInstanceUID, SOPClassUID } = fieldsOf(bytes);
    const reference = { ReferencedSOPInstanceUID: SOPInstanceUID, ReferencedSOPClassUID: SOPClassUID };
    const isKnown = within({ SOPInstanceUID }).length > 0;
    if (isKnown && vendor === 'Azure') {
      const failure = dicomJson({ ...reference, FailureReason: 45070 });
      return response.status(409).json({ '00081198': { vr: 'SQ', Value: [failure] } });
    }
    if (!isKnown) archive.add(bytes);
    response.json({ '00081199': { vr: 'SQ', Value: [dicomJson(reference)] } });
  });
  const server = app.listen(0, '127.0.0.1');
  await once(server, 'listening');
  archive.url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  return archive;
}
