// A form's preview: an item shows while its condition holds, as on a sheet.

const preview = document.getElementById("preview");

function applyConditions() {
  // An item depends only on earlier ones, so one pass reaches them all.
  for (const { dataset } of preview.querySelectorAll("[data-asks]")) {
    const leader = document.getElementById(dataset.leader);
    const chosen = leader && !leader.hidden ? [...leader.querySelectorAll(":checked")] : [];
    const codes = dataset.codes.split(" ");
    document.getElementById(dataset.asks).hidden = !chosen.some((each) => codes.includes(each.value));
  }
}

preview.addEventListener("change", applyConditions);
applyConditions();
