import { enableAccess } from "./access.js";
import { enableAddress } from "./address.js";
import { enableCases } from "./cases.js";
import { intendedState } from "./channel.js";
import { enableCopying } from "./copy.js";
import { enableDialogs } from "./dialog.js";
import { enableDragging } from "./drag.js";
import { enableDropping } from "./drop.js";
import { enableExercises } from "./exercises.js";
import { enableFramedLinks } from "./framed.js";
import { enableHomework } from "./homework.js";
import { enableJobs } from "./jobs.js";
import { enableLanguageSwitch } from "./language.js";
import { enableLiveForms } from "./live.js";
import { enableOrdering } from "./order.js";
import { enablePlots } from "./plots.js";
import { enablePrinting } from "./print.js";
import { enableProgress } from "./progress.js";
import { enableProjector } from "./projector.js";
import { enableSteps } from "./steps.js";
import { enableSweep } from "./sweep.js";
import { enableTabs } from "./tabs.js";
import { enableUpload } from "./upload.js";
import { enableUploadList } from "./upload-list.js";
import { enableWaiting } from "./waiting.js";

enableAddress(intendedState);
enableWaiting(); // before all that answers a click
enableOrdering(); // before the forms, which send what it leaves
enableLiveForms();
enableTabs();
enableSteps(); // before the plots, so that only those in view are drawn
enablePlots();
enableDragging();
enableSweep();
enableJobs();
enableCases();
enableAccess(); // before copying, which it gives the owner's link
enableCopying();
enablePrinting();
enableDialogs();
enableFramedLinks();
enableUpload();
enableUploadList();
enableDropping();
enableProgress();
enableExercises();
enableHomework();
enableProjector();
enableLanguageSwitch();
