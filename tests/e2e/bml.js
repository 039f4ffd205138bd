// Writes blocks of BML 1.0, and reads those of the standard's compliance suite.
import { existsSync, readFileSync, readdirSync } from 'node:fs';
import { inProject } from './support.js';

export const NAMESPACE = 'http://www.bml-initiative.org/bml/bml-1.0';
export const EXTENSIONS = 'http://www.bml-initiative.org/bml/coreextensions-1.0';
const SPACES = `xmlns="${NAMESPACE}" xmlns:ext="${EXTENSIONS}" xmlns:x="urn:other"`;
export const TARGET = ['--target', 'bluebox=1,1.5,2'];
export const bml = (body, attributes = 'id="b"') => `<bml ${SPACES} ${attributes}>${body}</bml>`;
export const speech = (id, text, more = '') => `<speech id="${id}" ${more}><text>${text}</text></speech>`;

const SUITE = inProject('../shared/bml-xml');
export const withSuite = { skip: !existsSync(SUITE) && '../shared/bml-xml is absent' };
export const script = (name) => readFileSync(`${SUITE}/${name}`, 'utf8');
export const suiteNames = () => readdirSync(SUITE, { recursive: true }).filter((name) => name.endsWith('.xml'));
