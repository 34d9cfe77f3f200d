/** Starts the UI. */
import { watchCluster } from './core/live.js';
import { here, onMove, setParams } from './core/location.js';
import { restoreSession, watchToken } from './core/session.js';
import { refresh, show } from './core/stage.js';
import { toast } from './widgets/actions.js';
import { drawShell, installShell } from './widgets/shell.js';

installShell();
watchToken();

const oneTimeToken = here().get('ott');
if (oneTimeToken) setParams({ ott: '' });
const restored = restoreSession(oneTimeToken).catch((error) => toast(`Not signed in: ${error.message}`, 'bad'));
if (oneTimeToken) await restored;
restored.then(() => drawShell());

onMove(() => {
  drawShell();
  show();
});
show();
watchCluster(refresh, (connected) => drawShell({ connected }));
