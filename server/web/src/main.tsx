// Starts the page.

import "./ui/base.css";
import "./ui/panels.css";
import { Component, render } from "preact";
import { destination, followAddress } from "./api/link";
import { App, follow } from "./app/app";
import { deskTab, deskTabIn } from "./features/desk-address";
import { language } from "./text/language";
import { loadLanguage } from "./text/messages";
import { attempt } from "./ui/toasts";

// The signals library would skip a child that is given the same objects, but the model changes its objects in place.
Component.prototype.shouldComponentUpdate = () => true;

language.subscribe((name) => {
  document.documentElement.lang = name;
  void attempt(loadLanguage);
});
await attempt(loadLanguage);

function arrive(): void {
  deskTab.value = deskTabIn(location.hash);
  followAddress();
}

addEventListener("hashchange", arrive);
arrive();
destination.subscribe(follow);
render(<App />, document.body);
