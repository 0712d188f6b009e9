-- Misbehaves in the way that kind.lua names. The benchmark writes that file.
game.categories = { "wall" }

local function endlessly(step)
  return function()
    for i = 1, math.maxinteger do step(i) end
  end
end

local function spread(i, body)
  return state.top:add { x = i % 250 * 30, y = i // 250 * 30, body = body }
end

local function wall(i) spread(i, { circle = 5, dynamic = false, category = "wall" }) end

local function heap(body)
  return function() scene:add { body = body } end
end

local function recurse() return recurse() + 1 end

-- `grow` is called `count` times, `step` of them on each tick. Then `run` is called on each tick.
local KINDS = {
  nothing = {},
  loop = { run = endlessly(function() end) },
  loop_in_start = { start = endlessly(function() end) },
  loop_in_pcall = { run = endlessly(function() pcall(endlessly(function() end)) end) },
  caught_mistakes = { run = endlessly(function() pcall(scene.add, scene, { colr = 1 }) end) },
  recursion = { run = recurse },
  memory_bomb = { run = endlessly(function(i) state[i] = ("a"):rep(9999) end) },
  leak = { count = 1e6, step = 10000, grow = function() state.chain = { state.chain } end },
  slow_pattern = { run = function() return ("a"):rep(40):find(("a*"):rep(40) .. "b") end },
  slow_format = { run = endlessly(function() return ("%99.99f"):format(1e308) end) },
  colliding_keys = { run = endlessly(function(i) state[1 + i * 2 ^ -52] = true end) },
  chain_of_metatables = {
    run = function()
      local list = {}
      for _ = 1, 1990 do list = setmetatable({}, { __index = list }) end
      table.move(list, 1, 4000000, 1, {})
    end,
  },
  million_nodes = { run = endlessly(function() scene:add() end) },
  million_nodes_slowly = { count = 1e6, step = 2000, grow = spread },
  million_timers = { run = endlessly(function() match:every(1, "nothing") end) },
  million_timers_slowly = {
    count = 1e6,
    step = 4000,
    grow = function() match:after(99, "nothing") end,
  },
  heap = { count = 5000, step = 5000, grow = heap { circle = 9 } },
  heap_within_limit = { count = 370, step = 370, grow = heap { rect = { 9, 9 } } },
  heap_of_ghosts = { count = 9000, step = 9000, grow = heap { circle = 9, collides = {} } },
  huge_queries = {
    count = 20000,
    grow = wall,
    run = endlessly(function() scene:near(0, 0, 1e6, { except = "wall" }) end),
  },
  moving_a_parent = {
    count = 20000,
    grow = wall,
    run = endlessly(function(i) state.top.x = i end),
  },
  just_within_budget = {
    run = function()
      for i = 1, 1500000 do state.sum = i end
    end,
  },
  crowd = { count = 60000, grow = function(i) spread(i, { circle = 5, vx = 5 }) end },
}

local KIND = KINDS[require("kind")]

function game.nothing() end

function game.start()
  state.top, state.made = scene:add(), 0
  if KIND.start then KIND.start() end
end

function game.update()
  if state.made < (KIND.count or 0) then
    for i = state.made + 1, state.made + (KIND.step or 2000) do
      KIND.grow(i)
      state.made = i
    end
  elseif KIND.run then
    KIND.run()
  end
end
