import { startAgent } from "./agent.js";
import { startAnswers } from "./answer.js";
import { startChat } from "./chat.js";
import { startFocus } from "./focus.js";
import { startKeyboard } from "./keyboard.js";
import { hasTouch, layout } from "./layout.js";
import { connect, scene, watch } from "./link.js";
import { startLeaving } from "./leaving.js";
import { startPaging } from "./paging.js";
import { startService } from "./service.js";
import { startSpeech } from "./speech.js";
import { startStaffDialog } from "./staff.js";
import { startTapGuard } from "./taps.js";
import { startTopics } from "./topics.js";
import { startTouch } from "./touch.js";
import { startWelcome } from "./welcome.js";
import { showFixedWords } from "./words.js";

showFixedWords();
document.body.dataset.layout = layout;
document.body.classList.toggle("no-touch", !hasTouch);
await Promise.all([startAgent(), document.fonts.load("1rem Nunito")]);

// Those that measure text come after those that decide how much room it has.
startTapGuard();
startTouch();
startLeaving();
startService();
startWelcome();
startChat();
startAnswers();
startSpeech();
startTopics();
startKeyboard();
startPaging();
startStaffDialog();
startFocus();
watch(["browserSound"], () => scene.browserSound && import("./sound.js"));
connect();
