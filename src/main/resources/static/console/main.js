import { startAccount } from './account.js';
import { startChanges } from './changes.js';
import { startHistory } from './history.js';
import { startImport } from './import.js';
import { startKey } from './key.js';
import { monitor } from './monitor.js';
import { startWarmUp } from './warm-up.js';

startKey();
startAccount();
startChanges();
startHistory();
startImport();
startWarmUp();
monitor();
