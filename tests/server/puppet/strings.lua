-- The puppet's rules. Every handler takes the next of STEPS, which puppet.c appends, so a step may
-- run in the middle of anything. Steps reach what earlier ones made through `pick`, even if it has
-- been removed since. One that fails is passed over.
-- luacheck: globals STEPS keep pick wait lend player body part poke look
game.max_players, game.rewind, game.pointer, game.progress = 4, 0.2, true, true
game.categories = { "red", "green", "blue" }
game.inputs = { move = { stick = "left" }, jump = { button = "space" } }
game.high_scores = { best = "highest", fast = "lowest" }

function keep(kind, value)
  local list = state[kind]
  list[#list + 1] = value
  return value
end

-- Counts from the newest, so that a step keeps its meaning when earlier ones are cut out.
function pick(kind, age)
  local list = state[kind]
  return #list > 0 and list[#list - age % #list] or nil
end

function wait(ticks) state.resume = match.tick + ticks end

-- The next steps are left to handlers other than game.update, for this many ticks.
function lend(ticks) state.lent = match.tick + ticks end

-- Mostly one who is there.
function player(age)
  local present = match:players()
  return age < 5 and present[age % #present + 1] or pick("players", age)
end

-- The newest node from `age` on that has a body now.
function body(age)
  for older = age, age + #state.nodes do
    local node = pick("nodes", older)
    if node.alive and node.body then return node end
  end
end

function part(name) return pick("maps", 0):layer(name) end

-- Reads a field, and writes it back or to another object.
function poke(from, field, to) (to or from)[field] = keep("values", from[field]) end

local function read(object, field) return tostring(object[field]) end

function look(object, fields)
  for field in fields:gmatch("%S+") do state.seen = select(2, pcall(read, object, field)) end
end

local function step()
  local number = state.next
  if number > #STEPS or match.tick < state.resume then return false end
  state.next = number + 1
  local worked, message = pcall(STEPS[number])
  if not worked then print("failed", number, message) end
  return true
end

function game.act(subject, other)
  state.subject, state.other = subject, other
  step()
end

function game.rest() end

function game.update()
  if match.tick < state.lent then return end
  while step() do state.subject = nil end
  if state.next > #STEPS and match.tick >= state.resume then
    state.next = 1
    wait(4)
    print("done")
  end
end

function game.start()
  state.nodes, state.maps, state.joints, state.handles = {}, {}, {}, {}
  state.players, state.actions, state.values, state.bodies = {}, {}, {}, {}
  state.next, state.resume, state.lent = 1, 0, 0
  keep("nodes", scene:add { texture = "ship", body = { circle = 20, category = "red" } })
end

function game.join(newcomer)
  keep("players", newcomer)
  if match.tick > 1 then game.act(newcomer) end
end

function game.after_physics()
  if match.tick == state.lent - 1 then game.act() end
end

game.leave = game.act
game.engine_scores, game.engine_reloaded, game.engine_migrate = game.act, game.act, game.rest
