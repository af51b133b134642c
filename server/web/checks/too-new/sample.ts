// The checks must refuse this folder, as it is written or once it is built.
import "./sample.css";

AbortSignal.timeout(1);
document.title = document.title.replace(/(?<=a)b/, "");
document.forms[0].requestSubmit();
