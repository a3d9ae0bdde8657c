// Keeps the link to the mail program in step with the draft, encoded as RFC 6068 asks.

const LONGEST_SAFE_LINK = 2000;
const link = document.getElementById("mail");
const typed = (id) => encodeURIComponent(document.getElementById(id).value.trim().toWellFormed().replace(/\r?\n/g, "\r\n"));

function update() {
  link.href = `mailto:${typed("id_contact-address").replace("%40", "@")}?subject=${typed("subject")}&body=${typed("message")}`;
  document.getElementById("too-long").hidden = link.href.length <= LONGEST_SAFE_LINK;
}

if (link) {
  document.addEventListener("input", update);
  update();
}
