---@meta
-- luacheck: ignore 212

---@class PresentOptions
---@field enter? HandlerName Called with each player who is there, and with each who joins later.
---@field keep? (Node|Handle)[] Nodes, huds and timers that go on into the new scene.
---@field transition? TransitionKind|Transition How the new scene takes the place of the old.

---Once this tick is over, clears the scene and calls the handler, with `...`, to build the next.
---@param options PresentOptions
---@param handler HandlerName
---@param ... any
---@overload fun(self: Match, handler: HandlerName, ...: any)
function match:present(options, handler, ...) end
