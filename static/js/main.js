import { enableBootstrap } from "./bootstrap.js";
import { enableCopying } from "./copy.js";
import { enableDialogs } from "./dialog.js";
import { enableDragging } from "./drag.js";
import { enableFramedLinks } from "./framed.js";
import { enableLiveForms } from "./live.js";
import { enableOrdering } from "./order.js";
import { enablePlots } from "./plots.js";
import { enablePrinting } from "./print.js";
import { enableSweep } from "./sweep.js";
import { enableUpload } from "./upload.js";
import { enableUploadList } from "./upload-list.js";

enableOrdering(); // before the forms, which send what it leaves
enableLiveForms();
enablePlots();
enableDragging();
enableSweep();
enableBootstrap();
enableCopying();
enablePrinting();
enableDialogs();
enableFramedLinks();
enableUpload();
enableUploadList();
