# ---
# jupyter:
#   jupytext:
#     formats: ipynb,py:percent
# ---

# %% [markdown]
# # 4. Data warehouses and OLAP
#
# In 2013, 336,776 domestic flights were scheduled to leave New York, and on average
# those that arrived were 6.9 minutes late. That hardly sounds like a problem. **Where do
# the delays hide, and which flight should you book to avoid them?**
#
# No single table of results will say, because each answer prompts the next question. By
# airport? Then by month? Only in the evening? This way of working is called **online
# analytical processing** (OLAP), where "online" means "while you wait". A **data
# warehouse** is a store of records, gathered from several sources and arranged so that
# such questions are easy to ask. You will build a small one, and see how a query that
# runs without complaint can lose thousands of flights, or blame the wrong airport.
#
# **You will learn to**
#
# - filter, group and join tables in SQL, starting from no SQL at all;
# - arrange raw tables into a star schema, and check that nothing was lost;
# - roll up, drill down, slice, dice and pivot, and smooth a series with a window;
# - build a data cube from group-bys;
# - tell which summaries can be summarised again, and which cannot.
#
# **Needs** [lab 01](01_describing_data.ipynb). **Takes** about two hours.

# %%
from itertools import combinations, product

import duckdb
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd

import labutils
from labutils import plots

plots.use_style()
SEED = 0  # Nothing here is random: every query reads all the flights.

# %% [markdown]
# ## SQL describes the table that you want
#
# **SQL** is the language of databases. Ours is DuckDB, which runs inside Python and here
# keeps everything in memory, so there is no server to set up and no file to clear away.
# It can fetch add-ons from the internet; we need none, and switch that off. `register`
# gives a DataFrame a name that SQL can use, and our helper `sql` sends a **query** and
# gets a DataFrame back.

# %%
OFFLINE = {"autoinstall_known_extensions": False, "autoload_known_extensions": False}
warehouse = duckdb.connect(":memory:", config=OFFLINE)

flights = labutils.load("flights")
warehouse.register("flights", flights)
warehouse.register("airlines", labutils.load("airlines"))
warehouse.register("airports", labutils.load("airports"))


def sql(query):
    return warehouse.execute(query).df()


# %% [markdown]
# A query reads almost like a sentence. `FROM` names a table, `WHERE` keeps the rows that
# pass a test, `SELECT` picks columns, `ORDER BY` sorts (`DESC` for largest first), and
# `LIMIT` keeps the top few. Text goes in single quotes, and one `=` tests equality. The
# capitals are only a custom. These were the worst arrivals of flights from JFK:

# %%
sql("""
    SELECT month, day, carrier, flight, dest, arr_delay
    FROM flights
    WHERE origin = 'JFK'
    ORDER BY arr_delay DESC, month, day, carrier, flight
    LIMIT 3
""")

# %% [markdown]
# One flight to Honolulu came in 1,272 minutes late. Why sort by five columns? Unlike a
# DataFrame, **a SQL table has no order**, and rows that tie may come back differently on
# the next run. So we always sort by enough columns to break every tie.
#
# `GROUP BY` is the `groupby` of [lab 01](01_describing_data.ipynb). It gives one row for each group, in which every
# other column must be an **aggregate**: many values boiled down to one by `count`, `sum`,
# `avg`, `min`, `max` or the like. `AS` names the result.

# %%
by_origin = sql("""
    SELECT origin, count(*) AS flights, count(arr_delay) AS arrived,
           avg(arr_delay) AS mean_delay
    FROM flights
    GROUP BY origin
    ORDER BY origin
""").set_index("origin")  # that column becomes the row labels

in_pandas = flights.groupby("origin")["arr_delay"].agg(["size", "count", "mean"])
assert np.allclose(by_origin, in_pandas)
by_origin.round(2)

# %% [markdown]
# Newark (EWR) has the worst mean, 9.11 minutes, with JFK and LaGuardia (LGA) well below.
# Remember that, for a careless query will later tell us otherwise.
#
# The two counts differ because a cancelled or diverted flight has no arrival delay. SQL
# calls a missing value `NULL`. While `count(*)` counts rows, `count(arr_delay)` and
# `avg(arr_delay)` skip the `NULL`s, so every mean in this lab describes only the flights
# that arrived. A comparison with `NULL` is never true, not even `NULL = NULL`; to find
# the gaps, write `arr_delay IS NULL`.
#
# ## A star puts facts in the middle and descriptions round them
#
# The raw table knows months but not seasons, and "B6" but not "JetBlue". If each analyst
# works these out afresh, two reports will soon disagree about when summer starts. A
# warehouse settles such things once, usually in a **star schema** (a schema is a plan of
# tables).
#
# In the middle is the **fact table**, with a row for each event. It holds **measures**, the
# numbers that we shall add up, and short codes called **keys**. Each key points to one row
# of a **dimension table**, which holds the words that we shall group and filter by.


# %% tags=["hide-input"] mystnb={"figure": {"caption": "Our star schema. Each arrow leads from many flights to exactly one row of a dimension. The airport table serves twice, as origin and as destination."}, "image": {"alt": "The fact table, with five keys and the measure delay, sits in the middle. Arrows lead from its keys to four dimension tables: date, hour, airline and airport. Two arrows, from origin and dest, lead to the airport table."}}
def draw_table(ax, x, top, name, columns, keys, colour):
    box = {"width": 2.7, "ec": colour, "lw": 1.5}
    height = 0.5 * len(columns) + 0.1
    ax.add_patch(plt.Rectangle((x, top), height=0.6, fc=colour, **box))
    ax.add_patch(plt.Rectangle((x, top), height=-height, fc="white", **box))
    ax.text(x + 1.35, top + 0.28, name, ha="center", va="center", c="w", weight="bold")
    for row, column in enumerate(columns):
        weight = "bold" if row < keys else "normal"
        ax.text(x + 0.2, top - 0.3 - 0.5 * row, column, va="center", weight=weight)


fig, ax = plt.subplots(figsize=(6.4, 4))
fact_columns = ["date", "carrier", "hour", "origin", "dest", "delay"]
draw_table(ax, 3.85, 4.4, "fact_flight", fact_columns, 5, plots.RED)
draw_table(ax, 0, 5.5, "dim_date", ["date", "month", "season"], 1, plots.BLUE)
draw_table(ax, 0, 2, "dim_hour", ["hour", "part_of_day"], 1, plots.BLUE)
draw_table(ax, 7.7, 5.5, "dim_airline", ["carrier", "airline"], 1, plots.BLUE)
draw_table(ax, 7.7, 2, "dim_airport", ["code", "airport", "time_zone"], 1, plots.BLUE)
for start, end in [
    ((3.85, 4.1), (2.7, 5.2)),
    ((3.85, 3.1), (2.7, 1.7)),
    ((6.55, 3.6), (7.7, 5.2)),
    ((6.55, 2.6), (7.7, 1.8)),
    ((6.55, 2.1), (7.7, 1.6)),
]:
    ax.annotate("", end, start, arrowprops={"arrowstyle": "-|>", "color": "black"})
ax.text(5.2, 0.95, "one row per flight\n(keys in bold)", ha="center", va="top")
ax.set(xlim=(-0.1, 10.5), ylim=(0, 6.2))
ax.set_axis_off()
plt.show()

# %% [markdown]
# The first decision is the **grain**: what does one row of the fact table stand for? Ours
# is **one scheduled flight**. One row per airport per day would be far smaller, but could
# never tell mornings from evenings. You can always add detail up, and never get it back.
#
# Filling a warehouse is called **ETL**: **extract** the records from their sources (done
# above), **transform** them, and **load** the result. `CREATE TABLE ... AS` stores what a
# query returns, and a semicolon separates one statement from the next.

# %%
warehouse.execute("""
    CREATE OR REPLACE TABLE fact_flight AS
    SELECT make_date(year, month, day) AS date, carrier, hour, origin, dest,
           arr_delay AS delay
    FROM flights;

    CREATE OR REPLACE TABLE dim_airline AS
    SELECT carrier, name AS airline FROM airlines;

    CREATE OR REPLACE TABLE dim_airport AS
    SELECT faa AS code, name AS airport, time_zone FROM airports
""")
sql("SELECT * FROM fact_flight ORDER BY ALL LIMIT 3")

# %% [markdown]
# `SELECT *` asks for every column, and `ORDER BY ALL` sorts by each in turn. `make_date`
# packs three numbers into one date, and the `hour` is that of the scheduled departure.
#
# Nobody gave us tables of dates and hours, so we make them. `DISTINCT` drops repeated
# rows, `month(date)` reads a date's month, `IN` is Python's `in`, and `CASE` is SQL's
# `if`, `elif` and `else`.

# %%
warehouse.execute("""
    CREATE OR REPLACE TABLE dim_date AS
    SELECT DISTINCT date, month(date) AS month,
           CASE WHEN month(date) IN (3, 4, 5) THEN 'spring'
                WHEN month(date) IN (6, 7, 8) THEN 'summer'
                WHEN month(date) IN (9, 10, 11) THEN 'autumn'
                ELSE 'winter' END AS season
    FROM fact_flight;

    CREATE OR REPLACE TABLE dim_hour AS
    SELECT DISTINCT hour,
           CASE WHEN hour < 12 THEN 'morning'
                WHEN hour < 17 THEN 'afternoon'
                ELSE 'evening' END AS part_of_day
    FROM fact_flight
""")
sql("SELECT * FROM dim_date WHERE date >= '2013-05-30' ORDER BY date LIMIT 4")

# %% [markdown]
# Summer now starts on 1 June for everyone. Each date lies in one month and each month in
# one season. Such a ladder of levels is a **hierarchy**; hours and parts of the day form
# another.
#
# ## The join that loses 7,602 flights
#
# A **join** follows an arrow of the star. `JOIN dim_airport ON dest = code` pairs each
# flight with the airport whose code equals its destination, and lays the two rows side by
# side. Where the key has the same name in both tables, `USING (carrier)` is shorter. Here
# is a report on the largest airlines and the number of different time zones that they
# fly to.

# %%
LARGEST = """
    SELECT airline, count(*) AS flights, count(DISTINCT time_zone) AS time_zones
    FROM fact_flight
    JOIN dim_airline USING (carrier)
    JOIN dim_airport ON dest = code
    GROUP BY airline
    ORDER BY flights DESC, airline
"""
careless = sql(LARGEST).set_index("airline")
careless.head(4)

# %% [markdown]
# It looks fine, and it is wrong. The test that finds out is called **reconciling**: add up
# the report, and compare the sum with the source.

# %%
lost = len(flights) - careless["flights"].sum()
assert lost > 0
print(f"source {len(flights):,}, report {careless['flights'].sum():,}, lost {lost:,}")

# %% [markdown]
# A plain `JOIN` is an **inner join**, which drops any row that finds no partner. A
# `LEFT JOIN` keeps every row of the table before it, and fills the absent partner's
# columns with `NULL`. That also gives us a way to ask who went missing.

# %%
unlisted = sql("""
    SELECT dest, count(*) AS flights
    FROM fact_flight LEFT JOIN dim_airport ON dest = code
    WHERE code IS NULL
    GROUP BY dest
    ORDER BY dest
""")
assert unlisted["flights"].sum() == lost
unlisted

# %% [markdown]
# These are three airports in Puerto Rico and one in the US Virgin Islands, which the
# airport list leaves out. We could write `LEFT JOIN` in every query from now on, but one
# day somebody would forget. The better repair belongs in the ETL: give each unlisted code
# a row of its own, with an honest label. `INSERT INTO` adds a query's rows to a table.
# Then the very same query counts every flight.

# %%
warehouse.execute("""
    INSERT INTO dim_airport
    SELECT DISTINCT dest, 'unlisted', 'unknown'
    FROM fact_flight LEFT JOIN dim_airport ON dest = code
    WHERE code IS NULL
""")
report = pd.DataFrame({"before": careless["flights"]})
report["after"] = sql(LARGEST).set_index("airline")["flights"]
report["% lost"] = 100 * (1 - report["before"] / report["after"])

assert report["after"].sum() == len(flights)
assert report["after"]["JetBlue Airways"] > report["after"].iloc[1]
print(f"{lost / len(flights):.1%} of all flights had been lost")
report.head(4).round(1)

# %% [markdown]
# Losing 2.3% of the rows might be bearable if they were a random sample. They were a
# whole region, which cost JetBlue 6.8% of its flights and ExpressJet none. JetBlue is
# really New York's second airline, and the report had put it third. (The four airports'
# time zones are still unknown, but now a report by zone will say so.)
#
# A join can also *gain* rows: if a code were listed twice, each of its flights would be
# paired twice. So reconcile after every join. We do so once more for the whole star,
# saved as a **view**, a named query that can be used like a table. The airport table needs
# a nickname for each of its two roles, and `source.code` says which is meant.

# %%
warehouse.execute("""
    CREATE OR REPLACE VIEW star AS
    SELECT date, month, season, hour, part_of_day, airline, origin, dest, delay,
           source.airport AS origin_name, target.time_zone AS dest_zone
    FROM fact_flight
    JOIN dim_date USING (date)
    JOIN dim_hour USING (hour)
    JOIN dim_airline USING (carrier)
    JOIN dim_airport AS source ON origin = source.code
    JOIN dim_airport AS target ON dest = target.code
""")
joined = sql("""
    SELECT origin, count(*), count(delay), avg(delay)
    FROM star GROUP BY origin ORDER BY origin
""")
assert np.allclose(joined.set_index("origin"), by_origin)

# %% [markdown]
# ## Five moves that corner the delays
#
# Picture the flights sorted into a block of boxes, with season along one edge, part of
# the day along another, and origin along the third. Each box is a **cell**, and holds a
# summary of its flights. Nearly every OLAP question is a simple move on this block.


# %% tags=["hide-input"] mystnb={"figure": {"caption": "A slice and a dice choose cells. A roll-up keeps every flight but merges cells, here the three parts of the day; drilling down splits them again."}, "image": {"alt": "Three blocks of four seasons by three parts of the day by three origins. In the first, one season's layer is coloured. In the second, a small corner block is coloured. In the third, the three storeys have merged into tall columns."}}
def draw_block(ax, title, chosen, storeys=3):
    tall, back = 3 / storeys, np.array([0.45, 0.35])
    for depth, x, y in product([2, 1, 0], range(4), range(storeys)):
        corner = np.array([x, y * tall]) + depth * back
        a, b, c, d = corner + np.array([[0, 0], [1, 0], [1, tall], [0, tall]])
        colour = plots.ORANGE if chosen(x, y, depth) else "white"
        for face in (
            [a, b, c, d],
            [d, c, c + back, d + back],
            [b, b + back, c + back, c],
        ):
            ax.add_patch(plt.Polygon(face, fc=colour, ec="black", lw=0.6))
    ax.text(2, -0.25, "season", ha="center", va="top", size="small")
    ax.text(4.85, 0.1, "origin", ha="center", va="center", rotation=38, size="small")
    side = "part of day" if storeys > 1 else "all day"
    ax.text(-0.15, 1.5, side, ha="right", va="center", rotation=90, size="small")
    ax.set(xlim=(-0.7, 5.5), ylim=(-0.8, 4.2), aspect="equal", title=title)
    ax.set_axis_off()


fig, axes = plt.subplots(1, 3, figsize=(6.4, 2.1))
draw_block(axes[0], "Slice", lambda x, y, depth: x == 2)
draw_block(axes[1], "Dice", lambda x, y, depth: x >= 2 and y == 2 and depth <= 1)
draw_block(axes[2], "Roll up", lambda x, y, depth: True, storeys=1)
plt.show()

# %% [markdown]
# To **roll up** is to climb a hierarchy, or to drop a dimension altogether. In SQL, you
# group by something coarser. `ROLLUP` adds the next step up for free: a row for the whole
# year, with `NULL` (shown as `NaN`) in place of a season.

# %%
seasons = sql("""
    SELECT season, count(*) AS flights, avg(delay) AS mean_delay
    FROM star
    GROUP BY ROLLUP (season)
    ORDER BY mean_delay DESC, season
""")
assert seasons["season"][0] == "summer"
seasons.round(1)

# %% [markdown]
# There is our 6.9. You might have bet on winter, but summer is worse, at 13.0 minutes,
# and the average autumn flight is early. To look inside summer, we **slice**, which fixes
# one dimension at one value with `WHERE`, and **drill down**, the reverse of rolling up,
# by grouping more finely.

# %%
sql("""
    SELECT month, part_of_day, count(*) AS flights, avg(delay) AS mean_delay
    FROM star
    WHERE season = 'summer'
    GROUP BY month, part_of_day
    ORDER BY mean_delay DESC, month, part_of_day
""").round(1)

# %% [markdown]
# Evenings in June and July run about 37 minutes late, while mornings of the same months
# are on time. Is one bad airport responsible? To **dice** is to restrict several
# dimensions at once, cutting out a smaller block. Tests are combined with `AND` and `OR`,
# and `AND` binds more tightly, as multiplication does beside addition.

# %%
diced = sql("""
    SELECT origin, count(*) AS flights, avg(delay) AS mean_delay
    FROM star
    WHERE month IN (6, 7) AND part_of_day = 'evening'
    GROUP BY origin
    ORDER BY origin
""")
assert np.ptp(diced["mean_delay"]) < 2 and diced["mean_delay"].min() > 30
diced.round(1)

# %% [markdown]
# No: all three are within two minutes of each other. To see the whole year at once, we
# **pivot**, which turns the values of one dimension into column headings. It computes
# nothing that `GROUP BY month, hour` would not, but a grid is easier to read than a list.
# `BETWEEN` includes both ends. In pandas, `pivot_table` makes the same grid, and takes
# means by default.

# %%
grid = sql("""
    PIVOT (SELECT month, hour, delay FROM star WHERE hour BETWEEN 5 AND 22)
    ON month USING avg(delay) GROUP BY hour
    ORDER BY hour
""")
grid = grid.set_index("hour").rename(columns=int).sort_index(axis=1)

in_pandas = flights.pivot_table("arr_delay", index="hour", columns="month")
assert np.allclose(grid, in_pandas.loc[5:22])
assert (grid.loc[19] > grid.loc[7]).all()

# %% tags=["hide-input"] mystnb={"figure": {"caption": "Delay builds up through the day, steeply in June and July and only a little in autumn. The few departures around midnight are left out."}, "image": {"alt": "A heat map of mean arrival delay by month and hour of departure. Early mornings are blue, meaning early, in nearly every month. Afternoons and evenings are red, darkest in June and July, with lesser patches in April and December."}}
fig, ax = plt.subplots(figsize=(6.4, 4.2))
top = grid.max(axis=None)
mesh = ax.pcolormesh(grid.columns, grid.index, grid, cmap="RdBu_r", clim=(-top, top))
ax.set_xticks(grid.columns, list("JFMAMJJASOND"))
ax.set(xlabel="month", ylabel="scheduled hour of departure", yticks=range(6, 23, 2))
fig.colorbar(mesh, label="mean arrival delay (minutes)")
plt.show()

# %% [markdown]
# The pattern fits a familiar story: an aircraft flies several legs a day and carries each
# delay into the next, and summer storms tend to come in the afternoon. But our tables hold
# neither storms nor itineraries. OLAP shows *where* a number is large, and leaves *why*
# open.
#
# ## A window lets a row see its neighbours
#
# Is a bad month bad every day? `GROUP BY` collapses rows, whereas a **window function**
# keeps them and adds a column worked out from related rows. The word `OVER` says which:
# below, the row itself and three on either side, in order of date. Empty brackets,
# `OVER ()`, would mean all rows, and `PARTITION BY season` inside the brackets would keep
# each window within its own season.
#
# The query has two steps. `WITH` names the result of the first, so that the second can
# read it like a table.

# %%
days = sql("""
    WITH daily AS (
        SELECT date, sum(delay) AS minutes, count(delay) AS arrived
        FROM star GROUP BY date
    )
    SELECT date, minutes / arrived AS mean_delay,
           sum(minutes) OVER week / sum(arrived) OVER week AS week_mean,
           rank() OVER (ORDER BY minutes / arrived DESC) AS place
    FROM daily
    WINDOW week AS (ORDER BY date ROWS BETWEEN 3 PRECEDING AND 3 FOLLOWING)
    ORDER BY date
""").set_index("date")
print(f"the median day: {days['mean_delay'].median():.1f} minutes")
days.nsmallest(3, "place").round(1)

# %% tags=["hide-input"] mystnb={"figure": {"caption": "Most days are close to punctual. The yearly mean is pulled up by scattered bad days, which crowd together in early summer."}, "image": {"alt": "Daily mean delay through 2013. Most days lie near zero, with spikes far above, the tallest on 8 March. The seven-day mean is highest from late June to July and in December, and lowest in autumn."}}
fig, ax = plt.subplots(figsize=(6.4, 3.4))
ax.axhline(0, color="black", lw=0.6)
ax.scatter(days.index, days["mean_delay"], s=8, color=plots.GREY, label="one day")
ax.plot(days["week_mean"], color=plots.BLUE, label="seven-day window")
ax.set_xticks(pd.date_range("2013", periods=12, freq="MS"), list("JFMAMJJASOND"))
ax.set(xlabel="date in 2013", ylabel="mean arrival delay (minutes)")
ax.legend(loc="upper right", ncols=2)
plt.show()

# %% [markdown]
# `WINDOW week AS` merely names a window that is used twice, and `rank()` numbers the rows
# in its window's order, giving ties the same place. The worst day of the year, at 85.9
# minutes, was 8 March, in a month that looked ordinary on the heat map. A roll-up hides
# whatever varies within its cells.
#
# ## A cube is every group-by at once
#
# With $d$ dimensions, each one either kept or rolled up, there are $2^d$ ways to group.
# Each of these summary tables is a **cuboid**, and all of them together are the **data
# cube**. Work it out once, and every move becomes a look-up.

# %% tags=["hide-input"] mystnb={"figure": {"caption": "The eight cuboids of three dimensions, with their numbers of cells. Each step up a line rolls one dimension away, so every cuboid can be made from the one at the bottom."}, "image": {"alt": "A diamond of eight boxes. The bottom one groups by origin, season and part of day. Above it are three pairs of dimensions, then three single dimensions, and at the top the grand total, with one cell."}}
sizes = {"origin": 3, "season": 4, "part of day": 3}
places = {}
for level in range(4):
    row = list(combinations(sizes, level))
    places |= {kept: (i - (len(row) - 1) / 2, -level) for i, kept in enumerate(row)}

fig, ax = plt.subplots(figsize=(6.4, 3.8))
for kept, place in places.items():
    for finer in places:
        if len(finer) == len(kept) + 1 and set(kept) < set(finer):
            ax.plot(*zip(place, places[finer], strict=True), color=plots.GREY, lw=1)
    count = np.prod([sizes[name] for name in kept], dtype=int)
    words = f"{', '.join(kept)}\n{count} cells" if kept else "grand total\n1 cell"
    box = {"boxstyle": "round", "fc": "white", "ec": plots.BLUE}
    ax.text(*place, words, ha="center", va="center", bbox=box)
ax.set(xlim=(-1.5, 1.5), ylim=(-3.35, 0.35))
ax.set_axis_off()
plt.show()

# %% [markdown]
# Only the finest cuboid, at the bottom, needs to read the flights. To roll a dimension
# away, overwrite its values with the word `ALL` and add up the cells that now have the
# same labels. For that to work, a cell must hold things that *can* be added, so we store
# the number of rows, the number of known values and their total.


# %%
def cube(table, dimensions, measure):
    finest = table.groupby(dimensions, dropna=False)[measure]
    # agg names three summaries, and reset_index turns the labels back into columns.
    finest = finest.agg(n="size", known="count", total="sum").reset_index()
    cuboids = []
    for size in range(len(dimensions) + 1):
        for rolled_up in combinations(dimensions, size):
            # A copy in which each rolled-up column holds only "ALL".
            relabelled = finest.assign(**dict.fromkeys(rolled_up, "ALL"))
            cuboids.append(relabelled.groupby(dimensions, dropna=False).sum())
    return pd.concat(cuboids)  # one under another


# %% [markdown]
# Try four flights, few enough to check by eye. Each row of the result has two labels, and
# a blank one repeats the label above.

# %%
tiny = pd.DataFrame(
    [("EWR", "summer", 30), ("EWR", "summer", 10), ("EWR", "winter", 2)]
    + [("JFK", "winter", 6)],
    columns=["origin", "season", "delay"],
)
cube(tiny, ["origin", "season"], "delay")

# %% [markdown]
# Newark's cells, 40 and 2, add up to its subtotal of 42, and the last row is the grand
# total. JFK had no summer flight, so that cell does not exist: a cube stores only the
# combinations that occur.
#
# SQL does all this with `GROUP BY CUBE`. (`ROLLUP (a, b)` is its thrifty cousin for a
# hierarchy, and makes only the cuboids `(a, b)`, `(a)` and the grand total.) Both mark a
# rolled-up dimension with `NULL`, which we relabel with `coalesce`: it returns its first
# argument that is not `NULL`.

# %%
cells = sql("""
    SELECT coalesce(origin, 'ALL') AS origin, coalesce(season, 'ALL') AS season,
           coalesce(part_of_day, 'ALL') AS part_of_day,
           count(*) AS n, count(delay) AS known, sum(delay) AS total
    FROM star
    GROUP BY CUBE (origin, season, part_of_day)
    ORDER BY origin, season, part_of_day
""").set_index(["origin", "season", "part_of_day"])

rows = sql("SELECT origin, season, part_of_day, delay FROM star ORDER BY ALL")
ours = cube(rows, ["origin", "season", "part_of_day"], "delay")
pd.testing.assert_frame_equal(ours.sort_index(), cells)
print(f"{len(cells)} cells, and both cubes agree in every one")

# %% [markdown]
# Each dimension has gained the value
# `ALL`, which makes $4 \times 5 \times 4 = 80$ cells. Our relabelling is safe only
# because these dimensions have no gaps. Where one has, a real `NULL` would pass for a
# subtotal, and you need `grouping(season)`, which is 1 if season was rolled up and 0
# otherwise.
#
# The opening question can now be answered without reading a single flight again.
# `means["ALL"]` picks the cells whose first label, the origin, is `ALL`, and `unstack`
# pivots their last label into columns.

# %%
means = cells["total"] / cells["known"]
answer = means["ALL"].unstack()[["morning", "afternoon", "evening", "ALL"]]

assert (answer["morning"] < answer["afternoon"]).all()
assert (answer["afternoon"] < answer["evening"]).all()
answer.loc[["spring", "summer", "autumn", "winter", "ALL"]].round(1)

# %% [markdown]
# **Book the morning flight.** It was the best choice in every season of 2013. Over the
# year, mornings arrived 1.8 minutes early and evenings 16.2 late, which in summer rose
# to 28.7. Beside that, the choice of airport is a small matter.
#
# ## An average of averages blames the wrong airport
#
# Why store totals and counts, when what we want is the mean? Suppose that a colleague
# keeps a handy table of each airline's mean delay at each airport. You need one figure
# per airport, so you average it.

# %%
warehouse.execute("""
    CREATE OR REPLACE TABLE summary AS
    SELECT origin, airline, count(delay) AS arrived, avg(delay) AS mean_delay
    FROM star GROUP BY origin, airline
""")
again = sql("""
    SELECT origin, avg(mean_delay) AS mean_of_means,
           sum(arrived * mean_delay) / sum(arrived) AS weighted
    FROM summary GROUP BY origin ORDER BY origin
""").set_index("origin")

assert again.idxmax().tolist() == ["LGA", "EWR"]
assert np.allclose(again["weighted"], by_origin["mean_delay"])
again.assign(from_the_flights=by_origin["mean_delay"]).round(2)

# %% [markdown]
# The mean of means makes LaGuardia the worst airport, at 9.15 minutes, when its flights
# averaged 5.78. Newark, really the worst, gets away with 6.71.

# %% tags=["hide-input"] mystnb={"figure": {"caption": "Each circle is an airline, with area in proportion to its flights. At LaGuardia the late airlines are small; at Newark one of the latest is very large."}, "image": {"alt": "Airlines' mean delays as circles along one line for each airport. At LaGuardia, small circles far to the right pull the mean of means above the true mean. At Newark, a large circle on the right puts the true mean above the mean of means."}}
summary = sql("SELECT * FROM summary ORDER BY origin, airline")
fig, ax = plt.subplots(figsize=(6.4, 3.6))
heights = summary["origin"].map({"EWR": 0, "JFK": 1, "LGA": 2})
ax.scatter(
    summary["mean_delay"], heights, summary["arrived"] / 45, plots.GREY, alpha=0.5
)
ax.scatter(summary["mean_delay"], heights, 3, "black")
above = np.arange(3) - 0.36
ax.plot(again["weighted"], above, "v", color=plots.BLUE, ms=9, label="true mean")
ax.plot(
    again["mean_of_means"], above, "X", color=plots.RED, ms=9, label="mean of means"
)
ax.set_yticks(range(3), again.index)
ax.set(xlabel="mean arrival delay (minutes)", ylabel="origin", ylim=(2.4, -0.6))
fig.legend(loc="outside upper center", ncols=2)
plt.show()

# %% [markdown]
# Averaging the means gives each *airline* one vote, whether it flew a handful of times or
# tens of thousands. To give each *flight* one vote, turn the means back into totals. If
# group $g$ has $n_g$ known values with mean $\bar{x}_g$, then
#
# $$
# \bar{x} = \frac{\sum_g n_g \bar{x}_g}{\sum_g n_g}.
# $$
#
# That is the column `weighted`, and it is why our seven-day window divided one sum by
# another. Some measures have no such repair.

# %%
awkward = sql("""
    SELECT coalesce(origin, 'ALL') AS origin, count(*) AS flights,
           count(DISTINCT dest) AS destinations, median(delay) AS median_delay
    FROM star GROUP BY ROLLUP (origin) ORDER BY origin
""").set_index("origin")

parts = awkward.drop("ALL").sum()
assert parts["flights"] == awkward.loc["ALL", "flights"]
assert parts["destinations"] > awkward.loc["ALL", "destinations"]
print(f"the airports' destinations add up to {parts['destinations']:.0f}")
awkward

# %% [markdown]
# New York serves 105 destinations, not 224, because many can be reached from more than one
# airport, and the three counts cannot tell you how many. Nor do three medians determine the
# median of the whole. (Notice that it is negative: the typical flight is early.)
#
# | Kind of measure | Examples | To roll it up |
# | --- | --- | --- |
# | **distributive** | count, sum, min, max | combine the cells' own values |
# | **algebraic** | mean, rate, variance | store a few sums, and divide last |
# | **holistic** | median, distinct count | go back to the facts |
#
# Even a sum needs thought. The seats flown on Monday and on Tuesday add up, but the
# aircraft that an airline owns on Monday and on Tuesday are mostly the same aircraft. Such
# a level, like a bank balance, is **semi-additive**: add it across anything but time.
#
# ## When a warehouse is worth building
#
# A cube grows fast. Ten dimensions have over a thousand cuboids, and with fine ones, such
# as date, the finest cuboid can be nearly as long as the fact table. So warehouses store
# a few popular cuboids and compute the rest on demand. DuckDB is quick at that because it
# keeps each column together, and reads only those that a query names. A booking system
# has the opposite job, changing a few whole rows at a time, which is called **online
# transaction processing** (OLTP).
#
# For one analyst with one table that fits in memory, pandas makes all the same moves:
#
# | Move | SQL | pandas |
# | --- | --- | --- |
# | slice, dice | `WHERE` | `table[test]` |
# | roll up, drill down | `GROUP BY` | `groupby(..., dropna=False)` |
# | join | `LEFT JOIN` | `merge(..., how="left", validate="many_to_one")` |
# | pivot | `PIVOT` | `pivot_table` |
# | window | `OVER` | `rolling`, `rank`, `transform` |
#
# Here are the join and the window that we have so far seen only in SQL. `validate` raises
# an error if a key is repeated in the second table.

# %%
airports = labutils.load("airports")
merged = flights[["dest"]].merge(
    airports, how="left", left_on="dest", right_on="faa", validate="many_to_one"
)
assert len(merged) == len(flights) and merged["faa"].isna().sum() == lost

daily = flights.groupby(["month", "day"])["arr_delay"].agg(["sum", "count"])
week = daily.rolling(7, center=True, min_periods=1).sum()  # shorter at the two ends
assert np.allclose(week["sum"] / week["count"], days["week_mean"])
print(f"{merged['faa'].isna().sum():,} flights found no airport, as in SQL")

# %% [markdown]
# Left to its defaults, `merge` does an inner join, and `groupby` drops rows whose label
# is missing. Unlike SQL, `merge` also pairs missing keys with one another. A warehouse
# earns its keep when several people must get the same answer from several sources, or
# when the data outgrows memory, as it will in [lab 28](28_mining_at_scale.ipynb).
#
# ## On your own data
#
# How does one of your numbers add up, by group and by combination of groups? First say to yourself what one row of the file
# stands for. Then name one to four dimensions, and a measure. A dimension that holds dates is rolled up to `MY_PERIOD`.

# %% tags=["own-data"]
MY_FILE = labutils.data_path("penguins_raw")  # or "my_table.csv"
MY_OPTIONS = {}  # how to read it, such as {"missing": ["-999"]}
MY_DIMENSIONS = ["Island", "Sex"]
MY_MEASURE = "Body Mass (g)"
MY_PERIOD = "M"  # "D", "W", "M", "Q" or "Y": day, week, month, quarter or year
MY_TREAT_AS = {}  # such as {"Sex": "as written"}

# %% [markdown]
# This is a small ETL. `North` and `north` would be two cells of the cube, so `facts_of` merges spellings, and says so. It
# keeps every row.

# %%
labutils.start_afresh(globals(), MY_FILE)  # forgets every my_ variable
my_table = labutils.read_table(MY_FILE, **MY_OPTIONS)
my_facts = labutils.facts_of(my_table, MY_DIMENSIONS, MY_MEASURE, treat_as=MY_TREAT_AS)
*my_dimensions, my_measure = my_facts.columns

for name in my_facts.select_dtypes(["datetime", "datetimetz"]):
    my_facts[name] = my_facts[name].dt.tz_localize(None).dt.to_period(MY_PERIOD)
    my_facts[name] = my_facts[name].astype("str")
    print(f"Rolled {name} up to periods such as {my_facts[name].dropna().min()}.")

# %% [markdown]
# Pasted into a query as it is, `Body Mass (g)` would be read as SQL. Inside *double*
# quotes it is only a name, provided that any double quote within it is written twice.
# Treat every name that you did not type yourself in this way.


# %%
def quoted(name):
    return '"' + name.replace('"', '""') + '"'


def label(column):
    # CAST turns numbers into text, so that they can sit beside '(all)'.
    return f"""CASE WHEN grouping({column}) = 1 THEN '(all)'
                    ELSE coalesce(CAST({column} AS TEXT), '(missing)') END"""


# %%
my_columns, my_value = [quoted(name) for name in my_dimensions], quoted(my_measure)
my_list = ", ".join(my_columns)
with duckdb.connect(":memory:", config=OFFLINE) as my_database:
    my_database.register("mine", my_facts)
    my_cube = my_database.execute(f"""
        SELECT {", ".join(label(column) for column in my_columns)},
               count(*), count({my_value}), sum({my_value}), avg({my_value}),
               median({my_value}), min({my_value}), max({my_value})
        FROM mine
        GROUP BY CUBE ({my_list})
        ORDER BY grouping({my_list}) DESC, {my_list}
    """).df()

my_cube = my_cube.set_index(list(my_cube.columns[: len(my_dimensions)]))
my_cube.index.names = my_dimensions
my_cube.columns = ["rows", "known", "total", "mean", "median", "min", "max"]

# %% [markdown]
# Before we read it, we reconcile it with its source. Each fact belongs to one cell of each of the $2^d$ cuboids, so the
# cells must add up to $2^d$ times the file.

# %%
my_cuboids = 2 ** len(my_dimensions)
assert my_cube["rows"].sum() == my_cuboids * len(my_table)
assert my_cube["known"].sum() == my_cuboids * my_facts[my_measure].count()

print(f"All {len(my_table):,} rows are in the cube, which has {len(my_cube):,} cells.")
print(f"Rows that lack the measure: {my_facts[my_measure].isna().sum():,}.")
print(
    f"Rows that repeat an earlier one, and count again: {my_table.duplicated().sum():,}."
)
print(f"Cells with under 5 known values: {(my_cube['known'] < 5).sum():,}.")

# %%
# A cell's cuboid is known by which of its labels are '(all)'.
my_cuboid = [my_cube.index.get_level_values(n) == "(all)" for n in my_dimensions]
my_totals = my_cube["total"].fillna(0).groupby(my_cuboid)
my_from_top = my_totals.rank(method="first", ascending=False).to_numpy()
my_from_bottom = my_totals.transform("size").to_numpy() + 1 - my_from_top
my_shown = my_cube[(my_from_top <= 8) | (my_from_bottom <= 4)]
if len(my_shown) < len(my_cube):
    print("Showing each cuboid's 8 highest totals and 4 lowest. See my_cube for all.")
print(labutils.significant(my_shown, 5).to_string())

# %% [markdown]
# The first row is the grand total, and finer cuboids follow. Read `min` and `max` first,
# since a numeric code for "unknown" spoils every total that holds it. Then ask whether a total means anything: sales add up, but
# prices and temperatures do not. If repeated rows are not separate events, they inflate the totals as a repeated key did.
#
# Biscoe's penguins are much the heaviest; add `"Species"` to the dimensions to see why. A cube describes these rows and
# tests nothing. Among many cells the most extreme are usually the smallest, so check `known` before you believe one. With
# two dimensions, `my_cube["mean"].unstack()` gives the pivot table.
#
# ## Check your understanding
#
# **1. After a join, the number of rows is exactly what it was. Does that prove the join
# right?**
#
# <details><summary>Answer</summary>
#
# No. Rows lost to an unlisted key can be made up by rows doubled by a repeated one. It
# would be a coincidence, but two direct tests are cheap: no fact lacks a partner, and no
# key occurs twice in its dimension. Reconciling by group, as we did by origin, also makes
# such luck less likely.
#
# </details>
#
# **2. You count the flights `WHERE delay > 0` and those `WHERE delay <= 0`. Why do the two
# counts not add up to all flights?**
#
# <details><summary>Answer</summary>
#
# For a flight that never arrived, the delay is `NULL` and neither test is true. Those
# flights are a third group, found by `delay IS NULL`.
#
# </details>
#
# **3. A colleague fills the missing delays with 0 during the ETL, "to keep things
# simple". What happens to an airline that cancels many flights?**
#
# <details><summary>Answer</summary>
#
# Each cancellation becomes a punctual flight, which pulls a late airline's mean towards
# zero. Skipping the `NULL`s is more honest, yet still rewards cancelling the flights that
# would have been latest. Report the share that never arrived beside the mean.
#
# </details>
#
# **4. Why is date, week, month not a hierarchy?**
#
# <details><summary>Answer</summary>
#
# A week can lie in two months, so weekly totals cannot be rolled up into monthly ones. Both
# can be made from dates. That is one reason to keep the finest grain, and to give the date
# dimension a column for each.
#
# </details>
#
# **5. You add up the column `n` over all the cells of our three-dimensional cube. What do
# you get?**
#
# <details><summary>Answer</summary>
#
# Eight times the number of flights, since each flight is counted once in each of the
# $2^3$ cuboids. A cube holds its own subtotals, so choose one cuboid before you add.
#
# </details>
#
# **6. When does the mean of means equal the true mean, and might you ever prefer it?**
#
# <details><summary>Answer</summary>
#
# It is sure to when the groups have equally many known values, or all have the same mean.
# Otherwise it answers a different question: how late is the average *airline*? Someone who
# assesses airlines may want just that. A passenger, who boards a flight, does not.
#
# </details>
#
# **7. Newark's mean is worse than LaGuardia's. Would moving a flight from Newark to
# LaGuardia make it more punctual?**
#
# <details><summary>Answer</summary>
#
# The roll-up cannot say. The airports have different mixes of airlines, hours and routes,
# and pooled groups can mislead, as Simpson's paradox did in [lab 01](01_describing_data.ipynb). Drill down to compare
# like with like. Even then you have a description, not an experiment.
#
# </details>
#
# ## What to take away
#
# - Say what one row of the fact table stands for before you do anything else.
# - Roll-up and drill-down change the `GROUP BY`, slice and dice change the `WHERE`, and a
#   pivot changes only the layout.
# - An inner join silently drops rows with no partner, and a repeated key multiplies them.
#   Reconcile with the source, and mend the dimension.
# - A cube is $2^d$ group-bys. Store sums and counts in it, and divide last. Medians and
#   distinct counts must come from the facts.
#
# In the [worksheet](worksheets/04_warehouse_and_olap.ipynb) you will write the SQL for a
# chain of bakeries, mend a report that counts its fees twice, and find out what fog does
# to New York's flights.
#
# ## Further reading
#
# - Jim Gray and others (1997), "Data Cube: A Relational Aggregation Operator Generalizing
#   Group-By, Cross-Tab, and Sub-Totals", *Data Mining and Knowledge Discovery* 1, 29–53.
#   The source of `CUBE`, of the value `ALL` and of the three kinds of measure.
# - Ralph Kimball and Margy Ross (2013), *The Data Warehouse Toolkit*, 3rd edition. How to
#   design a star for a real business: choose the process, then the grain, the dimensions
#   and the facts.
# - The pandas guide's [comparison with other
#   tools](https://pandas.pydata.org/pandas-docs/stable/getting_started/comparison). Its
#   page on SQL gives the pandas for each clause, joins included.
