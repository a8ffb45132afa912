// The link's code is in the fragment, which a browser never sends, so no log can hold it.
const code = new URLSearchParams(location.hash.slice(1)).get("code");
if (code) {
  history.replaceState(null, "", location.pathname);
  const response = await fetch("/auth/login", {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify({ code }),
  });
  const reply = await response.json();
  document.getElementById("state").textContent = response.ok
    ? `Signed in as ${reply.user.email}. The reference is signed in too. For curl:`
    : reply.detail;
  if (response.ok) {
    // Swagger UI looks for its token here.
    const HTTPBearer = { name: "HTTPBearer", schema: { type: "http", scheme: "bearer" }, value: reply.access_token };
    localStorage.setItem("authorized", JSON.stringify({ HTTPBearer }));
    Object.assign(document.getElementById("token"), { textContent: `TOKEN=${reply.access_token}`, hidden: false });
  }
}
