import { create, find, inWords } from './dom.js';
import type { Editor } from './editor/editor.js';

/** The name and text of each message file in examples/, put here by the build. */
declare const EXAMPLE_FILES: [string, string][];

const FIRST_FILE = 'hello.json';

const nameOf = (file: string): string => inWords(file.replace(/\.\w+$/, ''));

/** Puts a button for each example on the stage, and the first one's text in the editor. */
export function addExampleButtons(editor: Editor): void {
  const rank = ([file]: [string, string]): number => (file === FIRST_FILE ? 0 : file.length);
  const files = [...EXAMPLE_FILES].sort((first, second) => rank(first) - rank(second));
  const buttons = files.map(([file, text], index) => {
    const onclick = (): void => editor.playExample(nameOf(file), text);
    const className = index === 0 ? 'primary' : '';
    return create('button', { type: 'button', className, onclick }, nameOf(file));
  });
  find('#examples').append(...buttons);
  editor.showExample(nameOf(files[0][0]), files[0][1]);
}
