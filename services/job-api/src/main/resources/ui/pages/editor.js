import { h } from '../core/dom.js';
import { go } from '../core/location.js';
import { to } from '../core/routes.js';
import { session } from '../core/session.js';
import { CodeBox } from '../editor/code-box.js';
import { check, EXAMPLE, plan, run, startingPoint } from '../editor/draft.js';
import { planView } from '../editor/plan-view.js';
import { field, toast } from '../widgets/actions.js';
import { card, heading, jobCrumbs } from '../widgets/basics.js';
import { empty, notice } from '../widgets/states.js';

const CHECK_AFTER_MS = 600;

/** Unsent drafts by address, so that a look at another page loses nothing. Never stored: a job may hold secrets. */
const unsent = new Map();
// A draft may hold what the old token read, so it must not keep the document alive after a change of token.
addEventListener('beforeunload', (event) => unsent.size > 0 && !session.ending && event.preventDefault());

/**
 * Edit, plan, run. Any edit drops the plan, so what runs is always what was planned.
 * @param {import('../core/stage.js').Visit} visit
 */
export default function editorPage({ params: { id, namespace = '' }, redraw }) {
  const address = location.pathname;
  const box = new CodeBox('Job file', { onEdit: (source) => edit({ source }), onSubmit: makePlan });
  let draft = null;
  let hadVariables = false;
  let problems = [];
  let planned = null;
  let busy = false;
  let timer = 0;

  function edit(change) {
    draft = { ...draft, ...change };
    unsent.set(address, draft);
    planned = null;
    clearTimeout(timer);
    timer = setTimeout(() => attempt(check), CHECK_AFTER_MS);
    redraw();
  }

  /** An answer about an earlier text is dropped. */
  async function attempt(step) {
    const asked = draft;
    const { result, found } = await step(asked).then(
      (value) => ({ result: value, found: [] }),
      (error) => ({ found: error.problems }),
    );
    if (asked !== draft) return null;
    problems = found;
    box.mark(problems.map((it) => it.line));
    redraw();
    return result;
  }

  async function press(step) {
    clearTimeout(timer);
    busy = true;
    redraw();
    planned = await attempt(step);
    busy = false;
    redraw();
  }

  function makePlan() {
    if (!busy) press(plan);
  }

  const submit = () =>
    press(async () => {
      await run(draft, planned);
      unsent.delete(address);
      toast('Job submitted.');
      go(to.job(planned.job.ID, planned.namespace));
    });

  return {
    title: id ? `Edit ${id}` : 'Run a job',
    async load() {
      if (draft) return;
      draft =
        unsent.get(address) ??
        (id ? await startingPoint(id, namespace) : { source: EXAMPLE, variables: '', namespace });
      box.text = draft.source;
      hadVariables = Boolean(draft.variables);
    },
    view: () => [
      heading({
        title: id ? `Edit ${id}` : 'Run a job',
        above: jobCrumbs(id, namespace),
        actions: [
          h('button', { class: !planned && 'primary', disabled: busy, onclick: makePlan }, 'Plan'),
          h('button', { class: planned && 'primary', disabled: busy || !planned, onclick: submit }, 'Run'),
        ],
      }),
      h(
        'div.columns',
        h(
          'div.stack',
          box.element,
          h(
            'details',
            { open: hadVariables },
            h('summary', 'Values for variables'),
            field(
              'One on each line, as in a variable file',
              h('textarea.mono', {
                rows: 4,
                spellcheck: 'false',
                placeholder: 'copies = 3',
                value: draft.variables,
                oninput: (event) => edit({ variables: event.target.value }),
              }),
            ),
          ),
        ),
        h(
          'div.stack',
          { 'aria-live': 'polite' },
          problems.map((it) => problem(it, box)),
          planned && planView(planned, id),
          !planned &&
            problems.length === 0 &&
            card(
              null,
              empty('evaluations', 'Plan before you run', [
                'The plan shows what would change, and whether it fits. ',
                h('kbd', 'Ctrl'),
                ' ',
                h('kbd', 'Enter'),
                ' makes one.',
              ]),
            ),
        ),
      ),
    ],
  };
}

/** @param {import('../editor/draft.js').Problem} it */
function problem({ line, column, text, hint }, box) {
  return notice(
    'bad',
    line && [h('button.link', { onclick: () => box.goTo(line, column) }, `Line ${line}`), ': '],
    text,
    hint && h('p.muted', hint),
  );
}
