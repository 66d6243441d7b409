SELECT pg_catalog.set_config('search_path', '', false);
CREATE TABLE public._sqlx_migrations (
    version bigint NOT NULL,
    description text NOT NULL,
    installed_on timestamp with time zone DEFAULT now() NOT NULL,
    success boolean NOT NULL,
    checksum bytea NOT NULL,
    execution_time bigint NOT NULL
);
CREATE TABLE public.bans (
    layout text NOT NULL COLLATE pg_catalog."C",
    member text NOT NULL COLLATE pg_catalog."C",
    name text NOT NULL,
    reason text,
    unix_time bigint NOT NULL,
    addresses text NOT NULL
);
CREATE TABLE public.car_motions (
    generation bigint NOT NULL,
    id text NOT NULL COLLATE pg_catalog."C",
    definition text NOT NULL
)
WITH (fillfactor='40');
CREATE TABLE public.cars (
    generation bigint NOT NULL,
    id text NOT NULL COLLATE pg_catalog."C",
    definition text NOT NULL
);
CREATE TABLE public.clubs (
    id text NOT NULL COLLATE pg_catalog."C",
    token_hash text NOT NULL,
    layouts bigint NOT NULL,
    pieces bigint NOT NULL,
    axles bigint NOT NULL,
    connections bigint NOT NULL
);
CREATE TABLE public.devices (
    id text NOT NULL COLLATE pg_catalog."C",
    token_hash text NOT NULL,
    parent_hash text NOT NULL,
    is_admin bigint NOT NULL,
    name text,
    unix_time bigint NOT NULL,
    expires bigint
);
CREATE TABLE public.document_parts (
    generation bigint NOT NULL,
    id text NOT NULL COLLATE pg_catalog."C",
    definition text NOT NULL
);
CREATE TABLE public.fields (
    generation bigint NOT NULL,
    id text NOT NULL COLLATE pg_catalog."C",
    definition text NOT NULL
);
CREATE TABLE public.generations (
    id bigint NOT NULL,
    layout text NOT NULL COLLATE pg_catalog."C",
    expires bigint
);
CREATE TABLE public.history (
    layout text NOT NULL COLLATE pg_catalog."C",
    sequence bigint NOT NULL,
    unix_time bigint NOT NULL,
    tick bigint NOT NULL,
    member text NOT NULL COLLATE pg_catalog."C",
    name text NOT NULL,
    topic bigint NOT NULL,
    words text NOT NULL,
    action text NOT NULL
);
CREATE TABLE public.invitations (
    layout text NOT NULL COLLATE pg_catalog."C",
    id text NOT NULL COLLATE pg_catalog."C",
    role text NOT NULL,
    author text NOT NULL,
    expires bigint NOT NULL,
    secret_hash text NOT NULL COLLATE pg_catalog."C"
);
CREATE TABLE public.journal (
    generation bigint NOT NULL,
    id text NOT NULL COLLATE pg_catalog."C",
    definition text NOT NULL
);
CREATE TABLE public.layouts (
    id text NOT NULL COLLATE pg_catalog."C",
    generation bigint NOT NULL,
    name text,
    tick_rate bigint NOT NULL,
    tick bigint NOT NULL,
    paused bigint NOT NULL,
    look text NOT NULL,
    club text COLLATE pg_catalog."C",
    node bigint,
    is_open bigint DEFAULT 0 NOT NULL
)
WITH (fillfactor='40');
CREATE TABLE public.members (
    layout text NOT NULL COLLATE pg_catalog."C",
    id text NOT NULL COLLATE pg_catalog."C",
    name text NOT NULL,
    role text NOT NULL,
    token_hash text NOT NULL COLLATE pg_catalog."C",
    invitation text,
    address text,
    is_demoted bigint DEFAULT 0 NOT NULL
);
CREATE TABLE public.motions (
    generation bigint NOT NULL,
    id text NOT NULL COLLATE pg_catalog."C",
    definition text NOT NULL
)
WITH (fillfactor='40');
CREATE TABLE public.nodes (
    id bigint NOT NULL,
    address text NOT NULL,
    secret text NOT NULL,
    beats bigint NOT NULL
);
CREATE TABLE public.pairings (
    layout text NOT NULL COLLATE pg_catalog."C",
    id text NOT NULL COLLATE pg_catalog."C",
    name text,
    member text NOT NULL COLLATE pg_catalog."C",
    unix_time bigint NOT NULL,
    code_hash text NOT NULL COLLATE pg_catalog."C",
    token_hash text NOT NULL COLLATE pg_catalog."C"
);
CREATE TABLE public.part_lists (
    generation bigint NOT NULL,
    parts text NOT NULL
);
CREATE TABLE public.pieces (
    generation bigint NOT NULL,
    id text NOT NULL COLLATE pg_catalog."C",
    ordinal bigint NOT NULL,
    definition text NOT NULL
);
CREATE TABLE public.receipts (
    layout text NOT NULL COLLATE pg_catalog."C",
    sequence bigint NOT NULL,
    member text NOT NULL COLLATE pg_catalog."C",
    command_id text NOT NULL,
    tick bigint NOT NULL
);
CREATE TABLE public.roads (
    generation bigint NOT NULL,
    id text NOT NULL COLLATE pg_catalog."C",
    definition text NOT NULL
);
CREATE TABLE public.save_points (
    layout text NOT NULL COLLATE pg_catalog."C",
    id text NOT NULL COLLATE pg_catalog."C",
    sequence bigint NOT NULL,
    name text NOT NULL,
    unix_time bigint NOT NULL,
    author_name text NOT NULL,
    automatic bigint NOT NULL,
    generation bigint NOT NULL,
    member text DEFAULT ''::text NOT NULL COLLATE pg_catalog."C",
    cause text DEFAULT ''::text NOT NULL,
    builders text DEFAULT ''::text NOT NULL,
    bytes bigint DEFAULT 0 NOT NULL,
    digest text DEFAULT ''::text NOT NULL,
    contents text
);
CREATE TABLE public.scenery (
    generation bigint NOT NULL,
    id text NOT NULL COLLATE pg_catalog."C",
    definition text NOT NULL
);
CREATE TABLE public.settings (
    name text NOT NULL,
    value text NOT NULL
);
CREATE TABLE public.trains (
    generation bigint NOT NULL,
    id text NOT NULL COLLATE pg_catalog."C",
    definition text NOT NULL
);
INSERT INTO public._sqlx_migrations VALUES (1, '0001_railway', '2026-12-31 05:53:56.260531+00', true, '\xf46e55da24d737b77bfd570cfed1233a721327d81e8c0467bbf0dd6f85615e93e9745839a6274382cd59932e3d129cb6', 204246429);
INSERT INTO public._sqlx_migrations VALUES (2, '0002_save_points', '2026-12-31 05:53:56.466175+00', true, '\x5a36e29e4ac4d6f3534e5e3c92193b5071f0f545a0563dcebeb004306d55d3c676507e6eb31f18383510bca937c8bffc', 18031231);
INSERT INTO public._sqlx_migrations VALUES (3, '0003_journal', '2026-12-31 05:53:56.485121+00', true, '\x74375689e012bbf90e3a521276c284a8b20ef95e5549fa5ddfb300697697e1531339677effc72bf424d24cea6499eb93', 10845094);
INSERT INTO public._sqlx_migrations VALUES (4, '0004_devices', '2026-12-31 05:53:56.50003+00', true, '\xe1842d704d6f8f38725510e564161cbc03ea9c9cfd45b695d764ef526db034434b2a7aa1365e505708340b7f552738ec', 20028358);
INSERT INTO public.bans VALUES ('golden', 'd9954e42cf255b4c', 'Vandal', 'Rude', 1798696436, '192.0.2.7');
INSERT INTO public.car_motions VALUES (8874486753487268051, 'bus', '["square",{"position":[330.0,0.0,105.0],"heading":3.141592653589793,"up":[-0.0,1.0,0.0],"actual":{"theta":0.0,"speed":0.0},"wanted":{"theta":0.0,"speed":0.0},"laps":{"progress":0.0,"done":0},"pilot":{"route":{"waypoint":0,"seed":9},"clear":0.0,"pace":0.0,"claim":null,"closing_up":0.0},"race_start":60},null]');
INSERT INTO public.car_motions VALUES (8874486753487268051, 'kart', '[null,{"position":[300.3993445256782,0.0,49.40802653310445],"heading":0.9542152472436538,"up":[0.0,1.0,0.0],"actual":{"theta":0.1,"speed":2.0},"wanted":{"theta":0.1,"speed":2.0},"laps":{"progress":0.0,"done":0},"pilot":null,"race_start":null},["5adaa25b100aa609","Driver, 運転士",null]]');
INSERT INTO public.cars VALUES (8874486753487268051, 'bus', '{"id":"bus","name":"Bus","look":"bus","colour":"#c8372d","wheelbase":6.0,"trackWidth":2.1,"wheelRadius":0.5,"maxSpeed":50.0,"seed":9}');
INSERT INTO public.cars VALUES (8874486753487268051, 'kart', '{"id":"kart","look":"kart","wheelbase":1.5,"trackWidth":1.0,"wheelRadius":0.2,"maxSpeed":15.0,"seed":3124172866}');
INSERT INTO public.clubs VALUES ('north', '045dceef3ece8663a7e4e8f267171014a56b2b043f6b8c0fa89452d0e1f9c184', 10, 500, 10000, 200);
INSERT INTO public.devices VALUES ('eb91bf57c0c93d44', 'dbfd72d38c430f31930074d8c2140ab9e35bc9d4821b7082be7b8431d7ccb829', '94630df3a4d00c011995467d43eabe61762ef0c8bbdc46217258de6fb7d5cd59', 0, 'Phone', 1798696436, NULL);
INSERT INTO public.document_parts VALUES (7599623958721601960, '3363738334a68349ec8fa28531046748', '{"version":1,"name":"One of each, 一つずつ","tickRate":20,"look":"concrete","pieces":[{"type":"section","objId":"s1","vectorA":[0.0,0.0,0.0],"vectorB":[100.0,0.0,0.0],"trackElementLength":50.0,"neighbourB":"t1.A"},{"type":"turnoutLeft","objId":"t1","name":"Mill Points","vectorA":[100.0,0.0,0.0],"vectorB0":[140.0,0.0,0.0],"R":60.0,"neighbourB0":"main.A","neighbourB1":"branch.A"},{"type":"section","objId":"main","look":"wood","speedLimit":12.5,"vectorA":[140.0,0.0,0.0],"vectorB":[240.0,0.0,0.0],"trackElementLength":50.0,"neighbourA":"t1.B0"},{"type":"section","objId":"branch","layer":"Below","tunnel":true,"vectorA":[130.0,0.0,-8.0385],"vectorB":[216.6025,0.0,-58.0385],"trackElementLength":50.0},{"type":"section","objId":"curve","vectorA":[0.0,0.0,200.0],"vectorI":[100.0,1.0,190.0],"vectorB":[200.0,2.0,200.0],"normalA":[0.0,1.0,0.05],"normalB":[0.0,1.0,-0.05],"trackElementLength":50.0},{"type":"helix","objId":"coil","vectorA":[0.0,0.0,400.0],"center":[0.0,0.0,350.0],"angle":7.0,"rise":8.0,"crossSlopeA":-0.02,"crossSlopeB":-0.04,"trackElementLength":50.0},{"type":"easement","objId":"ease","vectorA":[0.0,0.0,500.0],"alongA":[1.0,0.0,0.0],"vectorB":[60.0,0.0,504.0],"crossSlopeB":0.05,"trackElementLength":30.0},{"type":"path","objId":"ride","look":"toy","points":[[0.0,0.0,600.0],[15.0,2.0,600.0],[30.0,6.0,603.0],[45.0,6.0,609.0],[60.0,2.0,612.0],[75.0,0.0,612.0]],"sections":[{"start":0,"options":{"lean":0.1,"leanWaves":2.0,"leanWaveAngle":0.2,"turn":0.3,"turnWaves":1.0,"turnWaveAngle":0.1}},{"start":2,"options":{"leanTwists":1.0,"turnTwists":1.0}},{"start":5,"options":{}}],"trackElementLength":20.0},{"type":"turnoutRight","objId":"t2","vectorA":[0.0,0.0,700.0],"vectorB0":[12.0,0.0,700.0],"R":20.0,"state":1,"locked":true},{"type":"general","objId":"wye","description":"Y turnout","nodes":[{"name":"A","position":[0.0,0.0,700.0],"neighbour":"t2.A"},{"name":"L","position":[-28.0,0.0,704.0]},{"name":"R","position":[-28.0,0.0,696.0]}],"edges":[{"name":"left","nodeA":"A","nodeB":"L","arcs":[{"vectorI":[-14.142,0.0,701.005],"vectorB":[-28.0,0.0,704.0],"normalA":[0.0,1.0,0.0],"normalB":[0.0,1.0,0.02]}],"trackElementLength":15.0},{"name":"right","nodeA":"A","nodeB":"R","arcs":[{"vectorI":[-14.142,0.0,698.995],"vectorB":[-28.0,0.0,696.0]}],"trackElementLength":15.0}],"states":[{"name":"left","edges":["left"]},{"name":"right","edges":["right"]}],"state":1},{"type":"general","objId":"table","nodes":[{"name":"W","position":[0.0,0.0,800.0]},{"name":"E","position":[20.0,0.0,800.0]}],"edges":[{"name":"bridge","nodeA":"W","nodeB":"E","trackElementLength":20.0}],"states":[{"edges":["bridge"]},{"edges":["bridge"],"reversed":true}],"turntable":true}],"trains":[{"id":"a","name":"Goods","edge":"s1","ess":50.0,"isAtoB":true,"maxSpeed":30.0,"acceleration":5.0,"braking":5.0,"vehicles":[{"id":"a1","name":"Engine","number":"1","look":"diesel","colour":"#102030","length":12.0,"powered":true,"lights":true,"axles":[{"offset":2.0,"bogie":0},{"offset":4.0,"bogie":0},{"offset":10.0,"inverse":true}]},{"id":"a2","stock":"milk","length":9.0,"powered":false,"inverse":true,"axles":[{"offset":7.0},{"offset":2.0}],"formerTrain":{"id":"milk-run","name":"Milk run","maxSpeed":20.0,"acceleration":1.0,"braking":2.0}}]},{"id":"coaster","edge":"ride","ess":25.0,"isAtoB":true,"maxSpeed":25.0,"acceleration":6.0,"braking":8.0,"throttle":2.0,"vehicles":[{"id":"tub","length":3.0,"powered":true,"axles":[{"offset":0.5},{"offset":2.5}]}]},{"id":"local","edge":"curve","ess":120.0,"isAtoB":false,"maxSpeed":25.0,"acceleration":0.5,"braking":1.0,"autopilot":{"stops":[{"edge":"curve","ess":180.0,"dwell":0.0,"departure":"08:00"},{"edge":"curve","ess":30.0,"dwell":10.0}],"repeat":true,"reverse":true,"every":15.0,"next":1,"suspended":true},"vehicles":[{"id":"unit","stock":"railcar","length":18.0,"powered":true,"axles":[{"offset":2.0,"bogie":0},{"offset":4.4,"bogie":0},{"offset":13.6,"bogie":1},{"offset":16.0,"bogie":1}]}]}],"stock":[{"id":"milk","name":"Milk van","number":"7","look":"boxcar","colour":"#f4f0e6","length":9.0,"powered":false,"axles":[{"offset":2.0},{"offset":7.0}]}],"spots":[{"id":"halt","name":"Halt","kind":"platform","edges":["curve"]},{"id":"mill","name":"Mill","kind":"industry","edges":["main"]},{"id":"yard","name":"Yard","kind":"yard","edges":["branch"]}],"scenery":[{"id":"cottage","kind":"house","position":[90.0,0.0,20.0],"heading":0.5},{"id":"oak","kind":"tree","position":[10.0,0.0,20.0]},{"id":"platform","kind":"platform","position":[180.0,0.0,8.0]}],"signals":[{"id":"home","edge":"main","ess":20.0,"isAtoB":false},{"id":"starter","edge":"s1","ess":90.0,"isAtoB":true}],"signalRule":"brake","clock":{"time":"07:58:00","rate":6.0},"roads":[{"objId":"circuit","speedLimit":14.0,"quads":[[[400.0,0.0,100.0],[410.0,0.0,110.0],[450.0,0.0,110.0],[460.0,0.0,100.0]],[[460.0,0.0,100.0],[450.0,0.0,110.0],[450.0,0.0,150.0],[460.0,0.0,160.0]],[[460.0,0.0,160.0],[450.0,0.0,150.0],[410.0,0.0,150.0],[400.0,0.0,160.0]],[[400.0,0.0,160.0],[410.0,0.0,150.0],[410.0,0.0,110.0],[400.0,0.0,100.0]]],"nodes":[0,1,2,3],"edges":[[0,1],[1,2],[2,3],[3,0]]},{"objId":"lane","name":"Mill Lane","speedLimit":9.0,"quads":[[[70.0,0.0,-15.0],[66.5,0.0,-15.0],[66.5,0.0,-10.0],[70.0,0.0,-10.0]],[[70.0,0.0,-10.0],[66.5,0.0,-10.0],[66.5,0.0,-5.0],[70.0,0.0,-5.0]],[[70.0,0.0,-5.0],[66.5,0.0,-5.0],[66.5,0.0,0.0],[70.0,0.0,0.0]],[[70.0,0.0,0.0],[66.5,0.0,0.0],[66.5,0.0,5.0],[70.0,0.0,5.0]],[[70.0,0.0,5.0],[66.5,0.0,5.0],[66.5,0.0,10.0],[70.0,0.0,10.0]],[[70.0,0.0,10.0],[66.5,0.0,10.0],[66.5,0.0,15.0],[70.0,0.0,15.0]],[[70.0,0.0,15.0],[66.5,0.0,15.0],[66.354,0.0,16.806],[69.809,0.0,17.368]],[[69.809,0.0,17.368],[66.354,0.0,16.806],[65.92,0.0,18.566],[69.239,0.0,19.675]],[[69.239,0.0,19.675],[65.92,0.0,18.566],[65.209,0.0,20.233],[68.307,0.0,21.861]],[[68.307,0.0,21.861],[65.209,0.0,20.233],[64.24,0.0,21.764],[67.036,0.0,23.868]],[[67.036,0.0,23.868],[64.24,0.0,21.764],[63.037,0.0,23.119],[65.46,0.0,25.646]],[[65.46,0.0,25.646],[63.037,0.0,23.119],[61.632,0.0,24.264],[63.618,0.0,27.147]],[[63.618,0.0,27.147],[61.632,0.0,24.264],[59.509,0.0,26.043],[61.999,0.0,28.503]],[[61.999,0.0,28.503],[59.509,0.0,26.043],[57.756,0.0,28.186],[60.661,0.0,30.138]],[[60.661,0.0,30.138],[57.756,0.0,28.186],[56.434,0.0,30.62],[59.653,0.0,31.994]],[[59.653,0.0,31.994],[56.434,0.0,30.62],[55.591,0.0,33.258],[59.01,0.0,34.006]],[[59.01,0.0,34.006],[55.591,0.0,33.258],[55.256,0.0,36.007],[58.754,0.0,36.103]],[[58.754,0.0,36.103],[55.256,0.0,36.007],[55.44,0.0,38.77],[58.895,0.0,38.21]],[[58.895,0.0,38.21],[55.44,0.0,38.77],[56.137,0.0,41.45],[59.427,0.0,40.254]],[[59.427,0.0,40.254],[56.137,0.0,41.45],[57.323,0.0,43.952],[60.331,0.0,42.163]],[[60.331,0.0,42.163],[57.323,0.0,43.952],[58.956,0.0,46.189],[61.577,0.0,43.869]],[[61.577,0.0,43.869],[58.956,0.0,46.189],[60.979,0.0,48.081],[63.119,0.0,45.312]],[[63.119,0.0,45.312],[60.979,0.0,48.081],[63.319,0.0,49.561],[64.904,0.0,46.441]],[[64.904,0.0,46.441],[63.319,0.0,49.561],[65.895,0.0,50.578],[66.869,0.0,47.217]],[[66.869,0.0,47.217],[65.895,0.0,50.578],[68.615,0.0,51.096],[68.944,0.0,47.611]],[[68.944,0.0,47.611],[68.615,0.0,51.096],[71.385,0.0,51.096],[71.056,0.0,47.611]],[[71.056,0.0,47.611],[71.385,0.0,51.096],[74.105,0.0,50.578],[73.131,0.0,47.217]],[[73.131,0.0,47.217],[74.105,0.0,50.578],[76.681,0.0,49.561],[75.096,0.0,46.441]],[[75.096,0.0,46.441],[76.681,0.0,49.561],[79.021,0.0,48.081],[76.881,0.0,45.312]],[[76.881,0.0,45.312],[79.021,0.0,48.081],[81.044,0.0,46.189],[78.423,0.0,43.869]],[[78.423,0.0,43.869],[81.044,0.0,46.189],[82.677,0.0,43.952],[79.669,0.0,42.163]],[[79.669,0.0,42.163],[82.677,0.0,43.952],[83.863,0.0,41.45],[80.573,0.0,40.254]],[[80.573,0.0,40.254],[83.863,0.0,41.45],[84.56,0.0,38.77],[81.105,0.0,38.21]],[[81.105,0.0,38.21],[84.56,0.0,38.77],[84.744,0.0,36.007],[81.246,0.0,36.103]],[[81.246,0.0,36.103],[84.744,0.0,36.007],[84.409,0.0,33.258],[80.99,0.0,34.006]],[[80.99,0.0,34.006],[84.409,0.0,33.258],[83.566,0.0,30.62],[80.347,0.0,31.994]],[[80.347,0.0,31.994],[83.566,0.0,30.62],[82.244,0.0,28.186],[79.339,0.0,30.138]],[[79.339,0.0,30.138],[82.244,0.0,28.186],[80.491,0.0,26.043],[78.001,0.0,28.503]],[[78.001,0.0,28.503],[80.491,0.0,26.043],[78.368,0.0,24.264],[76.382,0.0,27.147]],[[76.382,0.0,27.147],[78.368,0.0,24.264],[76.963,0.0,23.119],[74.54,0.0,25.646]],[[74.54,0.0,25.646],[76.963,0.0,23.119],[75.76,0.0,21.764],[72.964,0.0,23.868]],[[72.964,0.0,23.868],[75.76,0.0,21.764],[74.791,0.0,20.233],[71.693,0.0,21.861]],[[71.693,0.0,21.861],[74.791,0.0,20.233],[74.08,0.0,18.566],[70.761,0.0,19.675]],[[70.761,0.0,19.675],[74.08,0.0,18.566],[73.646,0.0,16.806],[70.191,0.0,17.368]],[[70.191,0.0,17.368],[73.646,0.0,16.806],[73.5,0.0,15.0],[70.0,0.0,15.0]],[[70.0,0.0,15.0],[73.5,0.0,15.0],[73.5,0.0,10.0],[70.0,0.0,10.0]],[[70.0,0.0,10.0],[73.5,0.0,10.0],[73.5,0.0,5.0],[70.0,0.0,5.0]],[[70.0,0.0,5.0],[73.5,0.0,5.0],[73.5,0.0,0.0],[70.0,0.0,0.0]],[[70.0,0.0,0.0],[73.5,0.0,0.0],[73.5,0.0,-5.0],[70.0,0.0,-5.0]],[[70.0,0.0,-5.0],[73.5,0.0,-5.0],[73.5,0.0,-10.0],[70.0,0.0,-10.0]],[[70.0,0.0,-10.0],[73.5,0.0,-10.0],[73.5,0.0,-15.0],[70.0,0.0,-15.0]],[[70.0,0.0,-15.0],[73.5,0.0,-15.0],[73.646,0.0,-16.806],[70.191,0.0,-17.368]],[[70.191,0.0,-17.368],[73.646,0.0,-16.806],[74.08,0.0,-18.566],[70.761,0.0,-19.675]],[[70.761,0.0,-19.675],[74.08,0.0,-18.566],[74.791,0.0,-20.233],[71.693,0.0,-21.861]],[[71.693,0.0,-21.861],[74.791,0.0,-20.233],[75.76,0.0,-21.764],[72.964,0.0,-23.868]],[[72.964,0.0,-23.868],[75.76,0.0,-21.764],[76.963,0.0,-23.119],[74.54,0.0,-25.646]],[[74.54,0.0,-25.646],[76.963,0.0,-23.119],[78.368,0.0,-24.264],[76.382,0.0,-27.147]],[[76.382,0.0,-27.147],[78.368,0.0,-24.264],[80.491,0.0,-26.043],[78.001,0.0,-28.503]],[[78.001,0.0,-28.503],[80.491,0.0,-26.043],[82.244,0.0,-28.186],[79.339,0.0,-30.138]],[[79.339,0.0,-30.138],[82.244,0.0,-28.186],[83.566,0.0,-30.62],[80.347,0.0,-31.994]],[[80.347,0.0,-31.994],[83.566,0.0,-30.62],[84.409,0.0,-33.258],[80.99,0.0,-34.006]],[[80.99,0.0,-34.006],[84.409,0.0,-33.258],[84.744,0.0,-36.007],[81.246,0.0,-36.103]],[[81.246,0.0,-36.103],[84.744,0.0,-36.007],[84.56,0.0,-38.77],[81.105,0.0,-38.21]],[[81.105,0.0,-38.21],[84.56,0.0,-38.77],[83.863,0.0,-41.45],[80.573,0.0,-40.254]],[[80.573,0.0,-40.254],[83.863,0.0,-41.45],[82.677,0.0,-43.952],[79.669,0.0,-42.163]],[[79.669,0.0,-42.163],[82.677,0.0,-43.952],[81.044,0.0,-46.189],[78.423,0.0,-43.869]],[[78.423,0.0,-43.869],[81.044,0.0,-46.189],[79.021,0.0,-48.081],[76.881,0.0,-45.312]],[[76.881,0.0,-45.312],[79.021,0.0,-48.081],[76.681,0.0,-49.561],[75.096,0.0,-46.441]],[[75.096,0.0,-46.441],[76.681,0.0,-49.561],[74.105,0.0,-50.578],[73.131,0.0,-47.217]],[[73.131,0.0,-47.217],[74.105,0.0,-50.578],[71.385,0.0,-51.096],[71.056,0.0,-47.611]],[[71.056,0.0,-47.611],[71.385,0.0,-51.096],[68.615,0.0,-51.096],[68.944,0.0,-47.611]],[[68.944,0.0,-47.611],[68.615,0.0,-51.096],[65.895,0.0,-50.578],[66.869,0.0,-47.217]],[[66.869,0.0,-47.217],[65.895,0.0,-50.578],[63.319,0.0,-49.561],[64.904,0.0,-46.441]],[[64.904,0.0,-46.441],[63.319,0.0,-49.561],[60.979,0.0,-48.081],[63.119,0.0,-45.312]],[[63.119,0.0,-45.312],[60.979,0.0,-48.081],[58.956,0.0,-46.189],[61.577,0.0,-43.869]],[[61.577,0.0,-43.869],[58.956,0.0,-46.189],[57.323,0.0,-43.952],[60.331,0.0,-42.163]],[[60.331,0.0,-42.163],[57.323,0.0,-43.952],[56.137,0.0,-41.45],[59.427,0.0,-40.254]],[[59.427,0.0,-40.254],[56.137,0.0,-41.45],[55.44,0.0,-38.77],[58.895,0.0,-38.21]],[[58.895,0.0,-38.21],[55.44,0.0,-38.77],[55.256,0.0,-36.007],[58.754,0.0,-36.103]],[[58.754,0.0,-36.103],[55.256,0.0,-36.007],[55.591,0.0,-33.258],[59.01,0.0,-34.006]],[[59.01,0.0,-34.006],[55.591,0.0,-33.258],[56.434,0.0,-30.62],[59.653,0.0,-31.994]],[[59.653,0.0,-31.994],[56.434,0.0,-30.62],[57.756,0.0,-28.186],[60.661,0.0,-30.138]],[[60.661,0.0,-30.138],[57.756,0.0,-28.186],[59.509,0.0,-26.043],[61.999,0.0,-28.503]],[[61.999,0.0,-28.503],[59.509,0.0,-26.043],[61.632,0.0,-24.264],[63.618,0.0,-27.147]],[[63.618,0.0,-27.147],[61.632,0.0,-24.264],[63.037,0.0,-23.119],[65.46,0.0,-25.646]],[[65.46,0.0,-25.646],[63.037,0.0,-23.119],[64.24,0.0,-21.764],[67.036,0.0,-23.868]],[[67.036,0.0,-23.868],[64.24,0.0,-21.764],[65.209,0.0,-20.233],[68.307,0.0,-21.861]],[[68.307,0.0,-21.861],[65.209,0.0,-20.233],[65.92,0.0,-18.566],[69.239,0.0,-19.675]],[[69.239,0.0,-19.675],[65.92,0.0,-18.566],[66.354,0.0,-16.806],[69.809,0.0,-17.368]],[[69.809,0.0,-17.368],[66.354,0.0,-16.806],[66.5,0.0,-15.0],[70.0,0.0,-15.0]]],"nodes":[0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16,17,18,19,20,21,22,23,24,25,26,27,28,29,30,31,32,33,34,35,36,37,38,39,40,41,42,43,44,45,46,47,48,49,50,51,52,53,54,55,56,57,58,59,60,61,62,63,64,65,66,67,68,69,70,71,72,73,74,75,76,77,78,79,80,81,82,83,84,85,86,87,88,89],"edges":[[0,1],[1,2],[2,3],[3,4],[4,5],[5,6],[6,7],[7,8],[8,9],[9,10],[10,11],[11,12],[12,13],[13,14],[14,15],[15,16],[16,17],[17,18],[18,19],[19,20],[20,21],[21,22],[22,23],[23,24],[24,25],[25,26],[26,27],[27,28],[28,29],[29,30],[30,31],[31,32],[32,33],[33,34],[34,35],[35,36],[36,37],[37,38],[38,39],[39,40],[40,41],[41,42],[42,43],[43,44],[44,45],[45,46],[46,47],[47,48],[48,49],[49,50],[50,51],[51,52],[52,53],[53,54],[54,55],[55,');
INSERT INTO public.document_parts VALUES (7599623958721601960, 'c3fd713bfd6bc944794857d5c22763d9', '56],[56,57],[57,58],[58,59],[59,60],[60,61],[61,62],[62,63],[63,64],[64,65],[65,66],[66,67],[67,68],[68,69],[69,70],[70,71],[71,72],[72,73],[73,74],[74,75],[75,76],[76,77],[77,78],[78,79],[79,80],[80,81],[81,82],[82,83],[83,84],[84,85],[85,86],[86,87],[87,88],[88,89],[89,0]]},{"objId":"square","speedLimit":14.0,"quads":[[[300.0,0.0,100.0],[310.0,0.0,110.0],[350.0,0.0,110.0],[360.0,0.0,100.0]],[[360.0,0.0,100.0],[350.0,0.0,110.0],[350.0,0.0,150.0],[360.0,0.0,160.0]],[[360.0,0.0,160.0],[350.0,0.0,150.0],[310.0,0.0,150.0],[300.0,0.0,160.0]],[[300.0,0.0,160.0],[310.0,0.0,150.0],[310.0,0.0,110.0],[300.0,0.0,100.0]]],"nodes":[0,1,2,3],"edges":[[1,0],[2,1],[3,2],[0,3]],"invisible":[1],"avoided":[2]}],"cars":[{"id":"bus","name":"Bus","look":"bus","colour":"#c8372d","wheelbase":6.0,"trackWidth":2.1,"wheelRadius":0.5,"maxSpeed":50.0,"seed":9,"position":[330.0,0.0,105.0],"heading":3.141592653589793,"road":"square","laps":2},{"id":"kart","look":"kart","wheelbase":1.5,"trackWidth":1.0,"wheelRadius":0.2,"maxSpeed":15.0,"seed":3124172866,"position":[300.0,0.0,50.0],"heading":1.0}],"backdrop":{"scale":"HO","layers":[{"name":"Below","hidden":true},{"name":"Table"}],"outlines":[{"points":[[-40.0,-70.0],[250.0,-70.0],[250.0,30.0]],"layer":"Table"}],"labels":[{"text":"Mill & <Yard>","position":[150.0,25.0],"heading":0.1,"size":4.0,"layer":"Table"}]},"switchList":{"seed":5,"kind":"deliver","jobs":[{"vehicle":"a2","spot":"mill","text":"Take the milk van to the mill","done":false}],"moves":2,"seconds":30.0,"finished":false}}');
INSERT INTO public.document_parts VALUES (-4238071274958079024, '5a58c8c91c6675e3e6103405245db3c3', '{"version":1,"name":"One of each, 一つずつ","tickRate":20,"look":"concrete","pieces":[{"type":"section","objId":"s1","vectorA":[0.0,0.0,0.0],"vectorB":[100.0,0.0,0.0],"trackElementLength":50.0,"neighbourB":"t1.A"},{"type":"turnoutLeft","objId":"t1","name":"Mill Points","vectorA":[100.0,0.0,0.0],"vectorB0":[140.0,0.0,0.0],"R":60.0,"state":1,"neighbourB0":"main.A","neighbourB1":"branch.A"},{"type":"section","objId":"main","look":"wood","speedLimit":12.5,"vectorA":[140.0,0.0,0.0],"vectorB":[240.0,0.0,0.0],"trackElementLength":50.0,"neighbourA":"t1.B0"},{"type":"section","objId":"branch","layer":"Below","tunnel":true,"vectorA":[130.0,0.0,-8.0385],"vectorB":[216.6025,0.0,-58.0385],"trackElementLength":50.0},{"type":"section","objId":"curve","vectorA":[0.0,0.0,200.0],"vectorI":[100.0,1.0,190.0],"vectorB":[200.0,2.0,200.0],"normalA":[0.0,1.0,0.05],"normalB":[0.0,1.0,-0.05],"trackElementLength":50.0},{"type":"helix","objId":"coil","vectorA":[0.0,0.0,400.0],"center":[0.0,0.0,350.0],"angle":7.0,"rise":8.0,"crossSlopeA":-0.02,"crossSlopeB":-0.04,"trackElementLength":50.0},{"type":"easement","objId":"ease","vectorA":[0.0,0.0,500.0],"alongA":[1.0,0.0,0.0],"vectorB":[60.0,0.0,504.0],"crossSlopeB":0.05,"trackElementLength":30.0},{"type":"path","objId":"ride","look":"toy","points":[[0.0,0.0,600.0],[15.0,2.0,600.0],[30.0,6.0,603.0],[45.0,6.0,609.0],[60.0,2.0,612.0],[75.0,0.0,612.0]],"sections":[{"start":0,"options":{"lean":0.1,"leanWaves":2.0,"leanWaveAngle":0.2,"turn":0.3,"turnWaves":1.0,"turnWaveAngle":0.1}},{"start":2,"options":{"leanTwists":1.0,"turnTwists":1.0}},{"start":5,"options":{}}],"trackElementLength":20.0},{"type":"turnoutRight","objId":"t2","vectorA":[0.0,0.0,700.0],"vectorB0":[12.0,0.0,700.0],"R":20.0,"state":1,"locked":true},{"type":"general","objId":"wye","description":"Y turnout","nodes":[{"name":"A","position":[0.0,0.0,700.0],"neighbour":"t2.A"},{"name":"L","position":[-28.0,0.0,704.0]},{"name":"R","position":[-28.0,0.0,696.0]}],"edges":[{"name":"left","nodeA":"A","nodeB":"L","arcs":[{"vectorI":[-14.142,0.0,701.005],"vectorB":[-28.0,0.0,704.0],"normalA":[0.0,1.0,0.0],"normalB":[0.0,1.0,0.02]}],"trackElementLength":15.0},{"name":"right","nodeA":"A","nodeB":"R","arcs":[{"vectorI":[-14.142,0.0,698.995],"vectorB":[-28.0,0.0,696.0]}],"trackElementLength":15.0}],"states":[{"name":"left","edges":["left"]},{"name":"right","edges":["right"]}]},{"type":"general","objId":"table","nodes":[{"name":"W","position":[0.0,0.0,800.0]},{"name":"E","position":[20.0,0.0,800.0]}],"edges":[{"name":"bridge","nodeA":"W","nodeB":"E","trackElementLength":20.0}],"states":[{"edges":["bridge"]},{"edges":["bridge"],"reversed":true}],"turntable":true},{"type":"section","objId":"spare","vectorA":[0.0,0.0,2000.0],"vectorB":[20.0,0.0,2000.0]}],"trains":[{"id":"a","name":"Goods","edge":"s1","ess":50.0,"isAtoB":true,"maxSpeed":30.0,"acceleration":5.0,"braking":5.0,"throttle":3.0,"vehicles":[{"id":"a1","name":"Engine","number":"1","look":"diesel","colour":"#102030","length":12.0,"powered":true,"lights":true,"axles":[{"offset":2.0,"bogie":0},{"offset":4.0,"bogie":0},{"offset":10.0,"inverse":true}]},{"id":"a2","stock":"milk","length":9.0,"powered":false,"inverse":true,"axles":[{"offset":7.0},{"offset":2.0}],"formerTrain":{"id":"milk-run","name":"Milk run","maxSpeed":20.0,"acceleration":1.0,"braking":2.0}}]},{"id":"coaster","edge":"ride","ess":25.0,"isAtoB":true,"maxSpeed":25.0,"acceleration":6.0,"braking":8.0,"throttle":2.0,"vehicles":[{"id":"tub","length":3.0,"powered":true,"axles":[{"offset":0.5},{"offset":2.5}]}]},{"id":"local","edge":"curve","ess":120.0,"isAtoB":false,"maxSpeed":25.0,"acceleration":0.5,"braking":1.0,"autopilot":{"stops":[{"edge":"curve","ess":180.0,"dwell":0.0,"departure":"08:00"},{"edge":"curve","ess":30.0,"dwell":10.0}],"repeat":true,"reverse":true,"every":15.0,"next":1},"vehicles":[{"id":"unit","stock":"railcar","length":18.0,"powered":true,"axles":[{"offset":2.0,"bogie":0},{"offset":4.4,"bogie":0},{"offset":13.6,"bogie":1},{"offset":16.0,"bogie":1}]}]}],"stock":[{"id":"milk","name":"Milk van","number":"7","look":"boxcar","colour":"#f4f0e6","length":9.0,"powered":false,"axles":[{"offset":2.0},{"offset":7.0}]}],"spots":[{"id":"halt","name":"Halt","kind":"platform","edges":["curve"]},{"id":"mill","name":"Mill","kind":"industry","edges":["main"]},{"id":"yard","name":"Yard","kind":"yard","edges":["branch"]}],"scenery":[{"id":"cottage","kind":"house","position":[90.0,0.0,20.0],"heading":0.5},{"id":"oak","kind":"tree","position":[10.0,0.0,20.0]},{"id":"platform","kind":"platform","position":[180.0,0.0,8.0]}],"signals":[{"id":"home","edge":"main","ess":20.0,"isAtoB":false},{"id":"starter","edge":"s1","ess":90.0,"isAtoB":true}],"routes":[{"id":"r","parts":[{"edge":"s1","from":50.0,"to":100.0},{"edge":"t1.1","from":0.0,"to":31.415927},{"edge":"branch","from":0.0,"to":49.999983}],"train":null,"cancelled":false}],"signalRule":"brake","clock":{"time":"07:58:00","rate":6.0},"roads":[{"objId":"circuit","speedLimit":14.0,"quads":[[[400.0,0.0,100.0],[410.0,0.0,110.0],[450.0,0.0,110.0],[460.0,0.0,100.0]],[[460.0,0.0,100.0],[450.0,0.0,110.0],[450.0,0.0,150.0],[460.0,0.0,160.0]],[[460.0,0.0,160.0],[450.0,0.0,150.0],[410.0,0.0,150.0],[400.0,0.0,160.0]],[[400.0,0.0,160.0],[410.0,0.0,150.0],[410.0,0.0,110.0],[400.0,0.0,100.0]]],"nodes":[0,1,2,3],"edges":[[0,1],[1,2],[2,3],[3,0]]},{"objId":"lane","name":"Mill Lane","speedLimit":9.0,"quads":[[[70.0,0.0,-15.0],[66.5,0.0,-15.0],[66.5,0.0,-10.0],[70.0,0.0,-10.0]],[[70.0,0.0,-10.0],[66.5,0.0,-10.0],[66.5,0.0,-5.0],[70.0,0.0,-5.0]],[[70.0,0.0,-5.0],[66.5,0.0,-5.0],[66.5,0.0,0.0],[70.0,0.0,0.0]],[[70.0,0.0,0.0],[66.5,0.0,0.0],[66.5,0.0,5.0],[70.0,0.0,5.0]],[[70.0,0.0,5.0],[66.5,0.0,5.0],[66.5,0.0,10.0],[70.0,0.0,10.0]],[[70.0,0.0,10.0],[66.5,0.0,10.0],[66.5,0.0,15.0],[70.0,0.0,15.0]],[[70.0,0.0,15.0],[66.5,0.0,15.0],[66.354,0.0,16.806],[69.809,0.0,17.368]],[[69.809,0.0,17.368],[66.354,0.0,16.806],[65.92,0.0,18.566],[69.239,0.0,19.675]],[[69.239,0.0,19.675],[65.92,0.0,18.566],[65.209,0.0,20.233],[68.307,0.0,21.861]],[[68.307,0.0,21.861],[65.209,0.0,20.233],[64.24,0.0,21.764],[67.036,0.0,23.868]],[[67.036,0.0,23.868],[64.24,0.0,21.764],[63.037,0.0,23.119],[65.46,0.0,25.646]],[[65.46,0.0,25.646],[63.037,0.0,23.119],[61.632,0.0,24.264],[63.618,0.0,27.147]],[[63.618,0.0,27.147],[61.632,0.0,24.264],[59.509,0.0,26.043],[61.999,0.0,28.503]],[[61.999,0.0,28.503],[59.509,0.0,26.043],[57.756,0.0,28.186],[60.661,0.0,30.138]],[[60.661,0.0,30.138],[57.756,0.0,28.186],[56.434,0.0,30.62],[59.653,0.0,31.994]],[[59.653,0.0,31.994],[56.434,0.0,30.62],[55.591,0.0,33.258],[59.01,0.0,34.006]],[[59.01,0.0,34.006],[55.591,0.0,33.258],[55.256,0.0,36.007],[58.754,0.0,36.103]],[[58.754,0.0,36.103],[55.256,0.0,36.007],[55.44,0.0,38.77],[58.895,0.0,38.21]],[[58.895,0.0,38.21],[55.44,0.0,38.77],[56.137,0.0,41.45],[59.427,0.0,40.254]],[[59.427,0.0,40.254],[56.137,0.0,41.45],[57.323,0.0,43.952],[60.331,0.0,42.163]],[[60.331,0.0,42.163],[57.323,0.0,43.952],[58.956,0.0,46.189],[61.577,0.0,43.869]],[[61.577,0.0,43.869],[58.956,0.0,46.189],[60.979,0.0,48.081],[63.119,0.0,45.312]],[[63.119,0.0,45.312],[60.979,0.0,48.081],[63.319,0.0,49.561],[64.904,0.0,46.441]],[[64.904,0.0,46.441],[63.319,0.0,49.561],[65.895,0.0,50.578],[66.869,0.0,47.217]],[[66.869,0.0,47.217],[65.895,0.0,50.578],[68.615,0.0,51.096],[68.944,0.0,47.611]],[[68.944,0.0,47.611],[68.615,0.0,51.096],[71.385,0.0,51.096],[71.056,0.0,47.611]],[[71.056,0.0,47.611],[71.385,0.0,51.096],[74.105,0.0,50.578],[73.131,0.0,47.217]],[[73.131,0.0,47.217],[74.105,0.0,50.578],[76.681,0.0,49.561],[75.096,0.0,46.441]],[[75.096,0.0,46.441],[76.681,0.0,49.561],[79.021,0.0,48.081],[76.881,0.0,45.312]],[[76.881,0.0,45.312],[79.021,0.0,48.081],[81.044,0.0,46.189],[78.423,0.0,43.869]],[[78.423,0.0,43.869],[81.044,0.0,46.189],[82.677,0.0,43.952],[79.669,0.0,42.163]],[[79.669,0.0,42.163],[82.677,0.0,43.952],[83.863,0.0,41.45],[80.573,0.0,40.254]],[[80.573,0.0,40.254],[83.863,0.0,41.45],[84.56,0.0,38.77],[81.105,0.0,38.21]],[[81.105,0.0,38.21],[84.56,0.0,38.77],[84.744,0.0,36.007],[81.246,0.0,36.103]],[[81.246,0.0,36.103],[84.744,0.0,36.007],[84.409,0.0,33.258],[80.99,0.0,34.006]],[[80.99,0.0,34.006],[84.409,0.0,33.258],[83.566,0.0,30.62],[80.347,0.0,31.994]],[[80.347,0.0,31.994],[83.566,0.0,30.62],[82.244,0.0,28.186],[79.339,0.0,30.138]],[[79.339,0.0,30.138],[82.244,0.0,28.186],[80.491,0.0,26.043],[78.001,0.0,28.503]],[[78.001,0.0,28.503],[80.491,0.0,26.043],[78.368,0.0,24.264],[76.382,0.0,27.147]],[[76.382,0.0,27.147],[78.368,0.0,24.264],[76.963,0.0,23.119],[74.54,0.0,25.646]],[[74.54,0.0,25.646],[76.963,0.0,23.119],[75.76,0.0,21.764],[72.964,0.0,23.868]],[[72.964,0.0,23.868],[75.76,0.0,21.764],[74.791,0.0,20.233],[71.693,0.0,21.861]],[[71.693,0.0,21.861],[74.791,0.0,20.233],[74.08,0.0,18.566],[70.761,0.0,19.675]],[[70.761,0.0,19.675],[74.08,0.0,18.566],[73.646,0.0,16.806],[70.191,0.0,17.368]],[[70.191,0.0,17.368],[73.646,0.0,16.806],[73.5,0.0,15.0],[70.0,0.0,15.0]],[[70.0,0.0,15.0],[73.5,0.0,15.0],[73.5,0.0,10.0],[70.0,0.0,10.0]],[[70.0,0.0,10.0],[73.5,0.0,10.0],[73.5,0.0,5.0],[70.0,0.0,5.0]],[[70.0,0.0,5.0],[73.5,0.0,5.0],[73.5,0.0,0.0],[70.0,0.0,0.0]],[[70.0,0.0,0.0],[73.5,0.0,0.0],[73.5,0.0,-5.0],[70.0,0.0,-5.0]],[[70.0,0.0,-5.0],[73.5,0.0,-5.0],[73.5,0.0,-10.0],[70.0,0.0,-10.0]],[[70.0,0.0,-10.0],[73.5,0.0,-10.0],[73.5,0.0,-15.0],[70.0,0.0,-15.0]],[[70.0,0.0,-15.0],[73.5,0.0,-15.0],[73.646,0.0,-16.806],[70.191,0.0,-17.368]],[[70.191,0.0,-17.368],[73.646,0.0,-16.806],[74.08,0.0,-18.566],[70.761,0.0,-19.675]],[[70.761,0.0,-19.675],[74.08,0.0,-18.566],[74.791,0.0,-20.233],[71.693,0.0,-21.861]],[[71.693,0.0,-21.861],[74.791,0.0,-20.233],[75.76,0.0,-21.764],[72.964,0.0,-23.868]],[[72.964,0.0,-23.868],[75.76,0.0,-21.764],[76.963,0.0,-23.119],[74.54,0.0,-25.646]],[[74.54,0.0,-25.646],[76.963,0.0,-23.119],[78.368,0.0,-24.264],[76.382,0.0,-27.147]],[[76.382,0.0,-27.147],[78.368,0.0,-24.264],[80.491,0.0,-26.043],[78.001,0.0,-28.503]],[[78.001,0.0,-28.503],[80.491,0.0,-26.043],[82.244,0.0,-28.186],[79.339,0.0,-30.138]],[[79.339,0.0,-30.138],[82.244,0.0,-28.186],[83.566,0.0,-30.62],[80.347,0.0,-31.994]],[[80.347,0.0,-31.994],[83.566,0.0,-30.62],[84.409,0.0,-33.258],[80.99,0.0,-34.006]],[[80.99,0.0,-34.006],[84.409,0.0,-33.258],[84.744,0.0,-36.007],[81.246,0.0,-36.103]],[[81.246,0.0,-36.103],[84.744,0.0,-36.007],[84.56,0.0,-38.77],[81.105,0.0,-38.21]],[[81.105,0.0,-38.21],[84.56,0.0,-38.77],[83.863,0.0,-41.45],[80.573,0.0,-40.254]],[[80.573,0.0,-40.254],[83.863,0.0,-41.45],[82.677,0.0,-43.952],[79.669,0.0,-42.163]],[[79.669,0.0,-42.163],[82.677,0.0,-43.952],[81.044,0.0,-46.189],[78.423,0.0,-43.869]],[[78.423,0.0,-43.869],[81.044,0.0,-46.189],[79.021,0.0,-48.081],[76.881,0.0,-45.312]],[[76.881,0.0,-45.312],[79.021,0.0,-48.081],[76.681,0.0,-49.561],[75.096,0.0,-46.441]],[[75.096,0.0,-46.441],[76.681,0.0,-49.561],[74.105,0.0,-50.578],[73.131,0.0,-47.217]],[[73.131,0.0,-47.217],[74.105,0.0,-50.578],[71.385,0.0,-51.096],[71.056,0.0,-47.611]],[[71.056,0.0,-47.611],[71.385,0.0,-51.096],[68.615,0.0,-51.096],[68.944,0.0,-47.611]],[[68.944,0.0,-47.611],[68.615,0.0,-51.096],[65.895,0.0,-50.578],[66.869,0.0,-47.217]],[[66.869,0.0,-47.217],[65.895,0.0,-50.578],[63.319,0.0,-49.561],[64.904,0.0,-46.441]],[[64.904,0.0,-46.441],[63.319,0.0,-49.561],[60.979,0.0,-48.081],[63.119,0.0,-45.312]],[[63.119,0.0,-45.312],[60.979,0.0,-48.081],[58.956,0.0,-46.189],[61.577,0.0,-43.869]],[[61.577,0.0,-43.869],[58.956,0.0,-46.189],[57.323,0.0,-43.952],[60.331,0.0,-42.163]],[[60.331,0.0,-42.163],[57.323,0.0,-43.952],[56.137,0.0,-41.45],[59.427,0.0,-40.254]],[[59.427,0.0,-40.254],[56.137,0.0,-41.45],[55.44,0.0,-38.77],[58.895,0.0,-38.21]],[[58.895,0.0,-38.21],[55.44,0.0,-38.77],[55.256,0.0,-36.007],[58.754,0.0,-36.103]],[[58.754,0.0,-36.103],[55.256,0.0,-36.007],[55.591,0.0,-33.258],[59.01,0.0,-34.006]],[[59.01,0.0,-34.006],[55.591,0.0,-33.258],[56.434,0.0,-30.62],[59.653,0.0,-31.994]],[[59.653,0.0,-31.994],[56.434,0.0,-30.62],[57.756,0.0,-28.186],[60.661,0.0,-30.138]],[[60.661,0.0,-30.138],[57.756,0.0,-28.186],[59.509,0.0,-26.043],[61.999,0.0,-28.503]],[[61.999,0.0,-28.503],[59.509,0.0,-26.043],[61.632,0.0,-24.264],[63.618,0.0,-27.147]],[[63.618,0.0,-27.147],[61.632,0.0,-24.264],[63.037,0.0,-23.119],[65.46,0.0,-25.646]],[[65.46,0.0,-25.646],[63.037,0.0,-23.119],[64.24,0.0,-21.764],[67.036,0.0,-23.868]],[[67.036,0.0,-23.868],[64.24,0.0,-21.764],[65.209,0.0,-20.233],[68.307,0.0,-21.861]],[[68.307,0.0,-21.861],[65.209,0.0,-20.233],[65.92,0.0,-18.566],[69.239,0.0,-19.675]],[[69.239,0.0,-19.675],[65.92,0.0,-18.566],[66.354,0.0,-16.806],[69.809,0.0,-17.368]],[[69.809,0.0,-17.368],[66.354,0.0,-16.806],[66.5,0.0,-15.0],[70.0,0.0,-15.0]]],"nodes":[0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16,17,18,19,20,21,22,23,24,25,26,27,28,29,30,31,32,33,34,35,36,37,38,39,40,41,42,43,44,45,46,47,48,49,50,51,52,53,54,55,56,57,58,59,60,61,62,63,64,65,66,67,68,69,70,71,72,73,74,75,76,77,78,79,80,81,82,83,84,85,86,87,88,89],"edges":[[0,1],[1,2],[2,3],[3,4],[4,5],[5,6],[6,7],[7,8],[8,9],[9,10],[10,11],[11,12],[12,13],[13,14],[14,15],[15,16],[16,17],[17,18],[18,19],[19,20],[20,21],[21,22],[22,23],[23,24],[24,25],[25,26],[26,27],[27,28],[28,29],[29,30],[30,31],[31,32],[32,33],[33,34],[34,35],[35,36],[36,37],[37,38],[38,39],[39,40],[40,41],[41,42],[42,43],[43,44],[44,45],[45,46],[46,47],[47,48],[48,49],[49,50],[50,51],[51,52],[52,53],[53,54],[54,55],[55,');
INSERT INTO public.document_parts VALUES (-4238071274958079024, '05be14efed191d72789b69632a46b2b1', '56],[56,57],[57,58],[58,59],[59,60],[60,61],[61,62],[62,63],[63,64],[64,65],[65,66],[66,67],[67,68],[68,69],[69,70],[70,71],[71,72],[72,73],[73,74],[74,75],[75,76],[76,77],[77,78],[78,79],[79,80],[80,81],[81,82],[82,83],[83,84],[84,85],[85,86],[86,87],[87,88],[88,89],[89,0]]},{"objId":"square","speedLimit":14.0,"quads":[[[300.0,0.0,100.0],[310.0,0.0,110.0],[350.0,0.0,110.0],[360.0,0.0,100.0]],[[360.0,0.0,100.0],[350.0,0.0,110.0],[350.0,0.0,150.0],[360.0,0.0,160.0]],[[360.0,0.0,160.0],[350.0,0.0,150.0],[310.0,0.0,150.0],[300.0,0.0,160.0]],[[300.0,0.0,160.0],[310.0,0.0,150.0],[310.0,0.0,110.0],[300.0,0.0,100.0]]],"nodes":[0,1,2,3],"edges":[[1,0],[2,1],[3,2],[0,3]],"invisible":[1],"avoided":[2]}],"cars":[{"id":"bus","name":"Bus","look":"bus","colour":"#c8372d","wheelbase":6.0,"trackWidth":2.1,"wheelRadius":0.5,"maxSpeed":50.0,"seed":9,"position":[330.0,0.0,105.0],"heading":3.141592653589793,"road":"square"},{"id":"kart","look":"kart","wheelbase":1.5,"trackWidth":1.0,"wheelRadius":0.2,"maxSpeed":15.0,"seed":3124172866,"position":[300.0,0.0,50.0],"heading":1.0}],"races":[{"road":"square","laps":3,"seconds":-3.0,"standings":[{"car":"bus","laps":0,"progress":0.0,"seconds":null}]}],"backdrop":{"scale":"HO","layers":[{"name":"Below","hidden":true},{"name":"Table"}],"outlines":[{"points":[[-40.0,-70.0],[250.0,-70.0],[250.0,30.0]],"layer":"Table"}],"labels":[{"text":"Mill & <Yard>","position":[150.0,25.0],"heading":0.1,"size":4.0,"layer":"Table"}]},"switchList":{"seed":5,"kind":"deliver","jobs":[{"vehicle":"a2","spot":"mill","text":"Take the milk van to the mill","done":false}],"moves":2,"seconds":30.0,"finished":false}}');
INSERT INTO public.fields VALUES (8874486753487268051, 'backdrop', '{"scale":"HO","layers":[{"name":"Below","hidden":true},{"name":"Table"}],"outlines":[{"points":[[-40.0,-70.0],[250.0,-70.0],[250.0,30.0]],"layer":"Table"}],"labels":[{"text":"Mill & <Yard>","position":[150.0,25.0],"heading":0.1,"size":4.0,"layer":"Table"}]}');
INSERT INTO public.fields VALUES (8874486753487268051, 'stock', '[{"id":"milk","name":"Milk van","number":"7","look":"boxcar","colour":"#f4f0e6","length":9.0,"powered":false,"axles":[{"offset":2.0},{"offset":7.0}]}]');
INSERT INTO public.fields VALUES (8874486753487268051, 'spots', '[{"id":"halt","name":"Halt","kind":"platform","edges":["curve"]},{"id":"mill","name":"Mill","kind":"industry","edges":["main"]},{"id":"yard","name":"Yard","kind":"yard","edges":["branch"]}]');
INSERT INTO public.fields VALUES (8874486753487268051, 'signals', '[{"id":"home","edge":"main","ess":20.0,"isAtoB":false},{"id":"starter","edge":"s1","ess":90.0,"isAtoB":true}]');
INSERT INTO public.fields VALUES (8874486753487268051, 'clock', '{"seconds":28680.0,"tick":0,"rate":6.0}');
INSERT INTO public.fields VALUES (8874486753487268051, 'signalRule', '"brake"');
INSERT INTO public.fields VALUES (-1645683197297099531, 'backdrop', '{"layers":[],"outlines":[],"labels":[]}');
INSERT INTO public.fields VALUES (-1645683197297099531, 'laid', '0');
INSERT INTO public.fields VALUES (-1645683197297099531, 'stock', '[]');
INSERT INTO public.fields VALUES (-1645683197297099531, 'spots', '[]');
INSERT INTO public.fields VALUES (-1645683197297099531, 'signals', '[]');
INSERT INTO public.fields VALUES (-1645683197297099531, 'routes', '[]');
INSERT INTO public.fields VALUES (-1645683197297099531, 'clock', 'null');
INSERT INTO public.fields VALUES (-1645683197297099531, 'signalRule', '"tell"');
INSERT INTO public.fields VALUES (-1645683197297099531, 'switchList', 'null');
INSERT INTO public.fields VALUES (-1645683197297099531, 'races', '[]');
INSERT INTO public.fields VALUES (8874486753487268051, 'races', '[{"road":"square","laps":3,"startTick":60,"standings":[{"car":"bus","laps":0,"progress":0.0,"seconds":null}]}]');
INSERT INTO public.fields VALUES (8874486753487268051, 'laid', '12');
INSERT INTO public.fields VALUES (8874486753487268051, 'routes', '[{"id":"r","parts":[{"edge":"s1","from":50.0,"to":100.0},{"edge":"t1.1","from":0.0,"to":31.415927},{"edge":"branch","from":0.0,"to":49.999983}],"train":"a","cancelled":false}]');
INSERT INTO public.fields VALUES (8874486753487268051, 'switchList', '{"seed":5,"kind":"deliver","jobs":[{"vehicle":"a2","spot":"mill","text":"Take the milk van to the mill","done":false}],"moves":4,"seconds":30.5,"finished":false,"leading":{"a":"front","coaster":"front"}}');
INSERT INTO public.generations VALUES (8874486753487268051, 'golden', NULL);
INSERT INTO public.generations VALUES (-1645683197297099531, 'yard', NULL);
INSERT INTO public.generations VALUES (7599623958721601960, 'golden', NULL);
INSERT INTO public.generations VALUES (-4238071274958079024, 'golden', NULL);
INSERT INTO public.history VALUES ('golden', 1, 1798696436, 0, 'admin', 'Administrator', 1, 'uploaded the layout', '{"type":"replaceLayout"}');
INSERT INTO public.history VALUES ('yard', 1, 1798696436, 0, 'keeper', 'Club keeper', 1, 'made the layout for the club north', '{"type":"foundLayout","club":"north"}');
INSERT INTO public.history VALUES ('golden', 2, 1798696436, 0, 'admin', 'Administrator', 2, 'added Driver, 運転士 as driver', '{"type":"addMember","member":{"id":"5adaa25b100aa609","name":"Driver, 運転士","role":"driver"}}');
INSERT INTO public.history VALUES ('golden', 3, 1798696436, 0, 'admin', 'Administrator', 1, 'made the save point "Start"', '{"type":"save","id":"d3818857d694b75d","name":"Start"}');
INSERT INTO public.history VALUES ('golden', 4, 1798696436, 0, 'admin', 'Administrator', 2, 'made an invitation for drivers', '{"type":"invite","invitation":{"id":"1f809f60467f8132","role":"driver","author":"admin","expires":1799301236}}');
INSERT INTO public.history VALUES ('golden', 5, 1798696436, 0, 'd9954e42cf255b4c', 'Vandal', 2, 'joined by invitation, as driver', '{"type":"addMember","member":{"id":"d9954e42cf255b4c","name":"Vandal","role":"driver"},"invitation":"1f809f60467f8132"}');
INSERT INTO public.history VALUES ('golden', 6, 1798696436, 0, 'admin', 'Administrator', 2, 'banned Vandal', '{"type":"ban","ban":{"member":"d9954e42cf255b4c","name":"Vandal","reason":"Rude","time":1798696436,"addresses":1},"revoked":null}');
INSERT INTO public.history VALUES ('golden', 7, 1798696436, 0, 'admin', 'Administrator', 2, 'opened the layout to visitors', '{"type":"setOpen","open":true}');
INSERT INTO public.history VALUES ('golden', 8, 1798696436, 0, '5adaa25b100aa609', 'Driver, 運転士', 2, 'made a pairing code', '{"type":"pair","pairing":{"id":"bf00e433849e3164","name":"Phone","member":"5adaa25b100aa609","memberName":"Driver, 運転士","time":1798696436}}');
INSERT INTO public.history VALUES ('golden', 9, 1798696436, 0, '5adaa25b100aa609', 'Driver, 運転士', 0, 'threw wye.Switch', '{"id":"once","type":"toggle","switch":"wye.Switch"}');
INSERT INTO public.history VALUES ('golden', 10, 1798696436, 0, '5adaa25b100aa609', 'Driver, 運転士', 0, 'set the throttle of a to 3.0 m/s', '{"type":"throttle","train":"a","speed":3.0}');
INSERT INTO public.history VALUES ('golden', 11, 1798696436, 0, '5adaa25b100aa609', 'Driver, 運転士', 0, 'pushed coaster by 40.00 m', '{"type":"deltaEss","train":"coaster","deltaEss":40.0}');
INSERT INTO public.history VALUES ('golden', 12, 1798696436, 0, '5adaa25b100aa609', 'Driver, 運転士', 0, 'steered kart at 2.0 m/s', '{"type":"steer","car":"kart","theta":0.1,"speed":2.0}');
INSERT INTO public.history VALUES ('golden', 13, 1798696436, 0, 'admin', 'Administrator', 0, 'sent local on with its schedule', '{"type":"resumeAutopilot","train":"local"}');
INSERT INTO public.history VALUES ('golden', 14, 1798696436, 0, 'admin', 'Administrator', 0, 'set a route to branch', '{"type":"setRoute","route":"r","train":"a","from":null,"to":{"edge":"branch"}}');
INSERT INTO public.history VALUES ('golden', 15, 1798696436, 0, 'admin', 'Administrator', 1, 'started a race on square', '{"type":"startRace","road":"square","laps":null,"cars":null}');
INSERT INTO public.history VALUES ('golden', 16, 1798696436, 0, 'admin', 'Administrator', 1, 'laid spare (straight)', '{"type":"extend","shape":"straight","position":[0.0,0.0,2000.0],"objId":"spare"}');
INSERT INTO public.history VALUES ('golden', 17, 1798696436, 0, 'admin', 'Administrator', 1, 'lifted spare', '{"type":"removePiece","piece":"spare"}');
INSERT INTO public.history VALUES ('golden', 18, 1798696436, 10, 'admin', 'Administrator', 0, 'stepped the layout by 10 ticks', '{"type":"step","ticks":10}');
INSERT INTO public.invitations VALUES ('golden', '1f809f60467f8132', 'driver', 'admin', 32503680000, 'b3b61774df3c20873412427be996f9eeb09aa0a6d1865f70597c3827908b3ea1');
INSERT INTO public.journal VALUES (8874486753487268051, '00000000000000000001.000000', '{"member":"admin","kind":"done","firstNumber":1,"times":[1798696436],"laid":["spare"]}
{"lift":[{"type":"section","objId":"spare","vectorA":[0.0,0.0,2000.0],"vectorB":[20.0,0.0,2000.0]}],"lay":[],"sweep":[],"plant":[],"effects":{"liftedTrains":[],"liftedSpots":[],"trains":[],"spots":[],"switchList":null,"roads":[],"signals":[]},"tolerated":[],"isRealigned":false,"since":12}');
INSERT INTO public.journal VALUES (8874486753487268051, '00000000000000000002.000000', '{"member":"admin","kind":"done","firstNumber":2,"times":[1798696436]}
{"lift":[],"lay":[{"type":"section","objId":"spare","vectorA":[0.0,0.0,2000.0],"vectorB":[20.0,0.0,2000.0]}],"sweep":[],"plant":[],"effects":{"liftedTrains":[],"liftedSpots":[],"trains":[],"spots":[],"switchList":null,"roads":[],"signals":[]},"tolerated":[],"isRealigned":false,"since":12}');
INSERT INTO public.layouts VALUES ('golden', 8874486753487268051, 'One of each, 一つずつ', 20, 10, 1, 'concrete', NULL, NULL, 1);
INSERT INTO public.layouts VALUES ('yard', -1645683197297099531, NULL, 30, 0, 0, 'wood', 'north', NULL, 0);
INSERT INTO public.members VALUES ('golden', '5adaa25b100aa609', 'Driver, 運転士', 'driver', '94630df3a4d00c011995467d43eabe61762ef0c8bbdc46217258de6fb7d5cd59', NULL, NULL, 0);
INSERT INTO public.motions VALUES (8874486753487268051, 'a', '["s1",50137500,true,3000000,500000,0,0,["5adaa25b100aa609","Driver, 運転士",null],null]');
INSERT INTO public.motions VALUES (8874486753487268051, 'coaster', '["ride",37500000,true,2000000,2000000,28215000,23000000,["5adaa25b100aa609","Driver, 運転士",null],null]');
INSERT INTO public.motions VALUES (8874486753487268051, 'local', '["curve",119931250,false,0,250000,0,0,null,{"schedule":{"stops":[{"edge":"curve","ess":180.0,"dwell":0.0,"departure":"08:00"},{"edge":"curve","ess":30.0,"dwell":10.0}],"repeat":true,"reverse":true,"every":15.0,"next":1,"suspended":true},"next":1,"arrivals":0,"status":"running","dwellsUntil":null,"due":null,"late":null,"isDeparting":false,"isBackwards":false,"isTurned":false,"isHeld":false}]');
INSERT INTO public.pairings VALUES ('golden', 'bf00e433849e3164', 'Phone', '5adaa25b100aa609', 1798696436, '780feb0d23d1c853fffb3488b507a07e028d4c1d85669a5e159bf7001125ddd8', '94630df3a4d00c011995467d43eabe61762ef0c8bbdc46217258de6fb7d5cd59');
INSERT INTO public.part_lists VALUES (7599623958721601960, '7599623958721601960 3363738334a68349ec8fa28531046748 13076
7599623958721601960 c3fd713bfd6bc944794857d5c22763d9 1527
');
INSERT INTO public.part_lists VALUES (-4238071274958079024, '-4238071274958079024 5a58c8c91c6675e3e6103405245db3c3 13350
-4238071274958079024 05be14efed191d72789b69632a46b2b1 1637
');
INSERT INTO public.pieces VALUES (8874486753487268051, 's1', 0, '{"type":"section","objId":"s1","vectorA":[0.0,0.0,0.0],"vectorB":[100.0,0.0,0.0],"trackElementLength":50.0,"neighbourB":"t1.A"}');
INSERT INTO public.pieces VALUES (8874486753487268051, 'main', 2, '{"type":"section","objId":"main","look":"wood","speedLimit":12.5,"vectorA":[140.0,0.0,0.0],"vectorB":[240.0,0.0,0.0],"trackElementLength":50.0,"neighbourA":"t1.B0"}');
INSERT INTO public.pieces VALUES (8874486753487268051, 'branch', 3, '{"type":"section","objId":"branch","layer":"Below","tunnel":true,"vectorA":[130.0,0.0,-8.0385],"vectorB":[216.6025,0.0,-58.0385],"trackElementLength":50.0}');
INSERT INTO public.pieces VALUES (8874486753487268051, 'curve', 4, '{"type":"section","objId":"curve","vectorA":[0.0,0.0,200.0],"vectorI":[100.0,1.0,190.0],"vectorB":[200.0,2.0,200.0],"normalA":[0.0,1.0,0.05],"normalB":[0.0,1.0,-0.05],"trackElementLength":50.0}');
INSERT INTO public.pieces VALUES (8874486753487268051, 'coil', 5, '{"type":"helix","objId":"coil","vectorA":[0.0,0.0,400.0],"center":[0.0,0.0,350.0],"angle":7.0,"rise":8.0,"crossSlopeA":-0.02,"crossSlopeB":-0.04,"trackElementLength":50.0}');
INSERT INTO public.pieces VALUES (8874486753487268051, 'ease', 6, '{"type":"easement","objId":"ease","vectorA":[0.0,0.0,500.0],"alongA":[1.0,0.0,0.0],"vectorB":[60.0,0.0,504.0],"crossSlopeB":0.05,"trackElementLength":30.0}');
INSERT INTO public.pieces VALUES (8874486753487268051, 'ride', 7, '{"type":"path","objId":"ride","look":"toy","points":[[0.0,0.0,600.0],[15.0,2.0,600.0],[30.0,6.0,603.0],[45.0,6.0,609.0],[60.0,2.0,612.0],[75.0,0.0,612.0]],"sections":[{"start":0,"options":{"lean":0.1,"leanWaves":2.0,"leanWaveAngle":0.2,"turn":0.3,"turnWaves":1.0,"turnWaveAngle":0.1}},{"start":2,"options":{"leanTwists":1.0,"turnTwists":1.0}},{"start":5,"options":{}}],"trackElementLength":20.0}');
INSERT INTO public.pieces VALUES (8874486753487268051, 't2', 8, '{"type":"turnoutRight","objId":"t2","vectorA":[0.0,0.0,700.0],"vectorB0":[12.0,0.0,700.0],"R":20.0,"state":1,"locked":true}');
INSERT INTO public.pieces VALUES (8874486753487268051, 'table', 10, '{"type":"general","objId":"table","nodes":[{"name":"W","position":[0.0,0.0,800.0]},{"name":"E","position":[20.0,0.0,800.0]}],"edges":[{"name":"bridge","nodeA":"W","nodeB":"E","trackElementLength":20.0}],"states":[{"edges":["bridge"]},{"edges":["bridge"],"reversed":true}],"turntable":true}');
INSERT INTO public.pieces VALUES (8874486753487268051, 'wye', 9, '{"type":"general","objId":"wye","description":"Y turnout","nodes":[{"name":"A","position":[0.0,0.0,700.0],"neighbour":"t2.A"},{"name":"L","position":[-28.0,0.0,704.0]},{"name":"R","position":[-28.0,0.0,696.0]}],"edges":[{"name":"left","nodeA":"A","nodeB":"L","arcs":[{"vectorI":[-14.142,0.0,701.005],"vectorB":[-28.0,0.0,704.0],"normalA":[0.0,1.0,0.0],"normalB":[0.0,1.0,0.02]}],"trackElementLength":15.0},{"name":"right","nodeA":"A","nodeB":"R","arcs":[{"vectorI":[-14.142,0.0,698.995],"vectorB":[-28.0,0.0,696.0]}],"trackElementLength":15.0}],"states":[{"name":"left","edges":["left"]},{"name":"right","edges":["right"]}]}');
INSERT INTO public.pieces VALUES (8874486753487268051, 't1', 1, '{"type":"turnoutLeft","objId":"t1","name":"Mill Points","vectorA":[100.0,0.0,0.0],"vectorB0":[140.0,0.0,0.0],"R":60.0,"state":1,"neighbourB0":"main.A","neighbourB1":"branch.A"}');
INSERT INTO public.receipts VALUES ('golden', 9, '5adaa25b100aa609', 'once', 0);
INSERT INTO public.roads VALUES (8874486753487268051, 'circuit', '{"objId":"circuit","speedLimit":14.0,"quads":[[[400.0,0.0,100.0],[410.0,0.0,110.0],[450.0,0.0,110.0],[460.0,0.0,100.0]],[[460.0,0.0,100.0],[450.0,0.0,110.0],[450.0,0.0,150.0],[460.0,0.0,160.0]],[[460.0,0.0,160.0],[450.0,0.0,150.0],[410.0,0.0,150.0],[400.0,0.0,160.0]],[[400.0,0.0,160.0],[410.0,0.0,150.0],[410.0,0.0,110.0],[400.0,0.0,100.0]]],"nodes":[0,1,2,3],"edges":[[0,1],[1,2],[2,3],[3,0]]}');
INSERT INTO public.roads VALUES (8874486753487268051, 'lane', '{"objId":"lane","name":"Mill Lane","speedLimit":9.0,"quads":[[[70.0,0.0,-15.0],[66.5,0.0,-15.0],[66.5,0.0,-10.0],[70.0,0.0,-10.0]],[[70.0,0.0,-10.0],[66.5,0.0,-10.0],[66.5,0.0,-5.0],[70.0,0.0,-5.0]],[[70.0,0.0,-5.0],[66.5,0.0,-5.0],[66.5,0.0,0.0],[70.0,0.0,0.0]],[[70.0,0.0,0.0],[66.5,0.0,0.0],[66.5,0.0,5.0],[70.0,0.0,5.0]],[[70.0,0.0,5.0],[66.5,0.0,5.0],[66.5,0.0,10.0],[70.0,0.0,10.0]],[[70.0,0.0,10.0],[66.5,0.0,10.0],[66.5,0.0,15.0],[70.0,0.0,15.0]],[[70.0,0.0,15.0],[66.5,0.0,15.0],[66.354,0.0,16.806],[69.809,0.0,17.368]],[[69.809,0.0,17.368],[66.354,0.0,16.806],[65.92,0.0,18.566],[69.239,0.0,19.675]],[[69.239,0.0,19.675],[65.92,0.0,18.566],[65.209,0.0,20.233],[68.307,0.0,21.861]],[[68.307,0.0,21.861],[65.209,0.0,20.233],[64.24,0.0,21.764],[67.036,0.0,23.868]],[[67.036,0.0,23.868],[64.24,0.0,21.764],[63.037,0.0,23.119],[65.46,0.0,25.646]],[[65.46,0.0,25.646],[63.037,0.0,23.119],[61.632,0.0,24.264],[63.618,0.0,27.147]],[[63.618,0.0,27.147],[61.632,0.0,24.264],[59.509,0.0,26.043],[61.999,0.0,28.503]],[[61.999,0.0,28.503],[59.509,0.0,26.043],[57.756,0.0,28.186],[60.661,0.0,30.138]],[[60.661,0.0,30.138],[57.756,0.0,28.186],[56.434,0.0,30.62],[59.653,0.0,31.994]],[[59.653,0.0,31.994],[56.434,0.0,30.62],[55.591,0.0,33.258],[59.01,0.0,34.006]],[[59.01,0.0,34.006],[55.591,0.0,33.258],[55.256,0.0,36.007],[58.754,0.0,36.103]],[[58.754,0.0,36.103],[55.256,0.0,36.007],[55.44,0.0,38.77],[58.895,0.0,38.21]],[[58.895,0.0,38.21],[55.44,0.0,38.77],[56.137,0.0,41.45],[59.427,0.0,40.254]],[[59.427,0.0,40.254],[56.137,0.0,41.45],[57.323,0.0,43.952],[60.331,0.0,42.163]],[[60.331,0.0,42.163],[57.323,0.0,43.952],[58.956,0.0,46.189],[61.577,0.0,43.869]],[[61.577,0.0,43.869],[58.956,0.0,46.189],[60.979,0.0,48.081],[63.119,0.0,45.312]],[[63.119,0.0,45.312],[60.979,0.0,48.081],[63.319,0.0,49.561],[64.904,0.0,46.441]],[[64.904,0.0,46.441],[63.319,0.0,49.561],[65.895,0.0,50.578],[66.869,0.0,47.217]],[[66.869,0.0,47.217],[65.895,0.0,50.578],[68.615,0.0,51.096],[68.944,0.0,47.611]],[[68.944,0.0,47.611],[68.615,0.0,51.096],[71.385,0.0,51.096],[71.056,0.0,47.611]],[[71.056,0.0,47.611],[71.385,0.0,51.096],[74.105,0.0,50.578],[73.131,0.0,47.217]],[[73.131,0.0,47.217],[74.105,0.0,50.578],[76.681,0.0,49.561],[75.096,0.0,46.441]],[[75.096,0.0,46.441],[76.681,0.0,49.561],[79.021,0.0,48.081],[76.881,0.0,45.312]],[[76.881,0.0,45.312],[79.021,0.0,48.081],[81.044,0.0,46.189],[78.423,0.0,43.869]],[[78.423,0.0,43.869],[81.044,0.0,46.189],[82.677,0.0,43.952],[79.669,0.0,42.163]],[[79.669,0.0,42.163],[82.677,0.0,43.952],[83.863,0.0,41.45],[80.573,0.0,40.254]],[[80.573,0.0,40.254],[83.863,0.0,41.45],[84.56,0.0,38.77],[81.105,0.0,38.21]],[[81.105,0.0,38.21],[84.56,0.0,38.77],[84.744,0.0,36.007],[81.246,0.0,36.103]],[[81.246,0.0,36.103],[84.744,0.0,36.007],[84.409,0.0,33.258],[80.99,0.0,34.006]],[[80.99,0.0,34.006],[84.409,0.0,33.258],[83.566,0.0,30.62],[80.347,0.0,31.994]],[[80.347,0.0,31.994],[83.566,0.0,30.62],[82.244,0.0,28.186],[79.339,0.0,30.138]],[[79.339,0.0,30.138],[82.244,0.0,28.186],[80.491,0.0,26.043],[78.001,0.0,28.503]],[[78.001,0.0,28.503],[80.491,0.0,26.043],[78.368,0.0,24.264],[76.382,0.0,27.147]],[[76.382,0.0,27.147],[78.368,0.0,24.264],[76.963,0.0,23.119],[74.54,0.0,25.646]],[[74.54,0.0,25.646],[76.963,0.0,23.119],[75.76,0.0,21.764],[72.964,0.0,23.868]],[[72.964,0.0,23.868],[75.76,0.0,21.764],[74.791,0.0,20.233],[71.693,0.0,21.861]],[[71.693,0.0,21.861],[74.791,0.0,20.233],[74.08,0.0,18.566],[70.761,0.0,19.675]],[[70.761,0.0,19.675],[74.08,0.0,18.566],[73.646,0.0,16.806],[70.191,0.0,17.368]],[[70.191,0.0,17.368],[73.646,0.0,16.806],[73.5,0.0,15.0],[70.0,0.0,15.0]],[[70.0,0.0,15.0],[73.5,0.0,15.0],[73.5,0.0,10.0],[70.0,0.0,10.0]],[[70.0,0.0,10.0],[73.5,0.0,10.0],[73.5,0.0,5.0],[70.0,0.0,5.0]],[[70.0,0.0,5.0],[73.5,0.0,5.0],[73.5,0.0,0.0],[70.0,0.0,0.0]],[[70.0,0.0,0.0],[73.5,0.0,0.0],[73.5,0.0,-5.0],[70.0,0.0,-5.0]],[[70.0,0.0,-5.0],[73.5,0.0,-5.0],[73.5,0.0,-10.0],[70.0,0.0,-10.0]],[[70.0,0.0,-10.0],[73.5,0.0,-10.0],[73.5,0.0,-15.0],[70.0,0.0,-15.0]],[[70.0,0.0,-15.0],[73.5,0.0,-15.0],[73.646,0.0,-16.806],[70.191,0.0,-17.368]],[[70.191,0.0,-17.368],[73.646,0.0,-16.806],[74.08,0.0,-18.566],[70.761,0.0,-19.675]],[[70.761,0.0,-19.675],[74.08,0.0,-18.566],[74.791,0.0,-20.233],[71.693,0.0,-21.861]],[[71.693,0.0,-21.861],[74.791,0.0,-20.233],[75.76,0.0,-21.764],[72.964,0.0,-23.868]],[[72.964,0.0,-23.868],[75.76,0.0,-21.764],[76.963,0.0,-23.119],[74.54,0.0,-25.646]],[[74.54,0.0,-25.646],[76.963,0.0,-23.119],[78.368,0.0,-24.264],[76.382,0.0,-27.147]],[[76.382,0.0,-27.147],[78.368,0.0,-24.264],[80.491,0.0,-26.043],[78.001,0.0,-28.503]],[[78.001,0.0,-28.503],[80.491,0.0,-26.043],[82.244,0.0,-28.186],[79.339,0.0,-30.138]],[[79.339,0.0,-30.138],[82.244,0.0,-28.186],[83.566,0.0,-30.62],[80.347,0.0,-31.994]],[[80.347,0.0,-31.994],[83.566,0.0,-30.62],[84.409,0.0,-33.258],[80.99,0.0,-34.006]],[[80.99,0.0,-34.006],[84.409,0.0,-33.258],[84.744,0.0,-36.007],[81.246,0.0,-36.103]],[[81.246,0.0,-36.103],[84.744,0.0,-36.007],[84.56,0.0,-38.77],[81.105,0.0,-38.21]],[[81.105,0.0,-38.21],[84.56,0.0,-38.77],[83.863,0.0,-41.45],[80.573,0.0,-40.254]],[[80.573,0.0,-40.254],[83.863,0.0,-41.45],[82.677,0.0,-43.952],[79.669,0.0,-42.163]],[[79.669,0.0,-42.163],[82.677,0.0,-43.952],[81.044,0.0,-46.189],[78.423,0.0,-43.869]],[[78.423,0.0,-43.869],[81.044,0.0,-46.189],[79.021,0.0,-48.081],[76.881,0.0,-45.312]],[[76.881,0.0,-45.312],[79.021,0.0,-48.081],[76.681,0.0,-49.561],[75.096,0.0,-46.441]],[[75.096,0.0,-46.441],[76.681,0.0,-49.561],[74.105,0.0,-50.578],[73.131,0.0,-47.217]],[[73.131,0.0,-47.217],[74.105,0.0,-50.578],[71.385,0.0,-51.096],[71.056,0.0,-47.611]],[[71.056,0.0,-47.611],[71.385,0.0,-51.096],[68.615,0.0,-51.096],[68.944,0.0,-47.611]],[[68.944,0.0,-47.611],[68.615,0.0,-51.096],[65.895,0.0,-50.578],[66.869,0.0,-47.217]],[[66.869,0.0,-47.217],[65.895,0.0,-50.578],[63.319,0.0,-49.561],[64.904,0.0,-46.441]],[[64.904,0.0,-46.441],[63.319,0.0,-49.561],[60.979,0.0,-48.081],[63.119,0.0,-45.312]],[[63.119,0.0,-45.312],[60.979,0.0,-48.081],[58.956,0.0,-46.189],[61.577,0.0,-43.869]],[[61.577,0.0,-43.869],[58.956,0.0,-46.189],[57.323,0.0,-43.952],[60.331,0.0,-42.163]],[[60.331,0.0,-42.163],[57.323,0.0,-43.952],[56.137,0.0,-41.45],[59.427,0.0,-40.254]],[[59.427,0.0,-40.254],[56.137,0.0,-41.45],[55.44,0.0,-38.77],[58.895,0.0,-38.21]],[[58.895,0.0,-38.21],[55.44,0.0,-38.77],[55.256,0.0,-36.007],[58.754,0.0,-36.103]],[[58.754,0.0,-36.103],[55.256,0.0,-36.007],[55.591,0.0,-33.258],[59.01,0.0,-34.006]],[[59.01,0.0,-34.006],[55.591,0.0,-33.258],[56.434,0.0,-30.62],[59.653,0.0,-31.994]],[[59.653,0.0,-31.994],[56.434,0.0,-30.62],[57.756,0.0,-28.186],[60.661,0.0,-30.138]],[[60.661,0.0,-30.138],[57.756,0.0,-28.186],[59.509,0.0,-26.043],[61.999,0.0,-28.503]],[[61.999,0.0,-28.503],[59.509,0.0,-26.043],[61.632,0.0,-24.264],[63.618,0.0,-27.147]],[[63.618,0.0,-27.147],[61.632,0.0,-24.264],[63.037,0.0,-23.119],[65.46,0.0,-25.646]],[[65.46,0.0,-25.646],[63.037,0.0,-23.119],[64.24,0.0,-21.764],[67.036,0.0,-23.868]],[[67.036,0.0,-23.868],[64.24,0.0,-21.764],[65.209,0.0,-20.233],[68.307,0.0,-21.861]],[[68.307,0.0,-21.861],[65.209,0.0,-20.233],[65.92,0.0,-18.566],[69.239,0.0,-19.675]],[[69.239,0.0,-19.675],[65.92,0.0,-18.566],[66.354,0.0,-16.806],[69.809,0.0,-17.368]],[[69.809,0.0,-17.368],[66.354,0.0,-16.806],[66.5,0.0,-15.0],[70.0,0.0,-15.0]]],"nodes":[0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16,17,18,19,20,21,22,23,24,25,26,27,28,29,30,31,32,33,34,35,36,37,38,39,40,41,42,43,44,45,46,47,48,49,50,51,52,53,54,55,56,57,58,59,60,61,62,63,64,65,66,67,68,69,70,71,72,73,74,75,76,77,78,79,80,81,82,83,84,85,86,87,88,89],"edges":[[0,1],[1,2],[2,3],[3,4],[4,5],[5,6],[6,7],[7,8],[8,9],[9,10],[10,11],[11,12],[12,13],[13,14],[14,15],[15,16],[16,17],[17,18],[18,19],[19,20],[20,21],[21,22],[22,23],[23,24],[24,25],[25,26],[26,27],[27,28],[28,29],[29,30],[30,31],[31,32],[32,33],[33,34],[34,35],[35,36],[36,37],[37,38],[38,39],[39,40],[40,41],[41,42],[42,43],[43,44],[44,45],[45,46],[46,47],[47,48],[48,49],[49,50],[50,51],[51,52],[52,53],[53,54],[54,55],[55,56],[56,57],[57,58],[58,59],[59,60],[60,61],[61,62],[62,63],[63,64],[64,65],[65,66],[66,67],[67,68],[68,69],[69,70],[70,71],[71,72],[72,73],[73,74],[74,75],[75,76],[76,77],[77,78],[78,79],[79,80],[80,81],[81,82],[82,83],[83,84],[84,85],[85,86],[86,87],[87,88],[88,89],[89,0]]}');
INSERT INTO public.roads VALUES (8874486753487268051, 'square', '{"objId":"square","speedLimit":14.0,"quads":[[[300.0,0.0,100.0],[310.0,0.0,110.0],[350.0,0.0,110.0],[360.0,0.0,100.0]],[[360.0,0.0,100.0],[350.0,0.0,110.0],[350.0,0.0,150.0],[360.0,0.0,160.0]],[[360.0,0.0,160.0],[350.0,0.0,150.0],[310.0,0.0,150.0],[300.0,0.0,160.0]],[[300.0,0.0,160.0],[310.0,0.0,150.0],[310.0,0.0,110.0],[300.0,0.0,100.0]]],"nodes":[0,1,2,3],"edges":[[1,0],[2,1],[3,2],[0,3]],"invisible":[1],"avoided":[2]}');
INSERT INTO public.save_points VALUES ('golden', 'd3818857d694b75d', 3, 'Start', 1798696436, 'Administrator', 0, 7599623958721601960, 'admin', 'save', '', 14603, 'b5bedb28a9a73f08fb792a6160b0620b', '{"pieces":11,"trains":3,"signals":2,"scenery":3,"roads":3,"cars":2}');
INSERT INTO public.save_points VALUES ('golden', 'ca85b0a0863e2167', 17, 'Before Administrator lifted spare', 1798696436, 'Administrator', 1, -4238071274958079024, 'admin', 'removePiece', '', 14987, 'cfa5bcd007dd7521173b8ade7cf7a0ed', '{"pieces":12,"trains":3,"signals":2,"scenery":3,"roads":3,"cars":2}');
INSERT INTO public.scenery VALUES (8874486753487268051, 'cottage', '{"id":"cottage","kind":"house","position":[90.0,0.0,20.0],"heading":0.5}');
INSERT INTO public.scenery VALUES (8874486753487268051, 'oak', '{"id":"oak","kind":"tree","position":[10.0,0.0,20.0]}');
INSERT INTO public.scenery VALUES (8874486753487268051, 'platform', '{"id":"platform","kind":"platform","position":[180.0,0.0,8.0]}');
INSERT INTO public.settings VALUES ('started', 'true');
INSERT INTO public.trains VALUES (8874486753487268051, 'a', '{"id":"a","name":"Goods","isAtoB":true,"maxSpeed":30.0,"acceleration":5.0,"braking":5.0,"vehicles":[{"id":"a1","name":"Engine","number":"1","look":"diesel","colour":"#102030","length":12.0,"powered":true,"lights":true,"axles":[{"offset":2.0,"bogie":0},{"offset":4.0,"bogie":0},{"offset":10.0,"inverse":true}]},{"id":"a2","stock":"milk","length":9.0,"powered":false,"inverse":true,"axles":[{"offset":7.0},{"offset":2.0}],"formerTrain":{"id":"milk-run","name":"Milk run","maxSpeed":20.0,"acceleration":1.0,"braking":2.0}}]}');
INSERT INTO public.trains VALUES (8874486753487268051, 'local', '{"id":"local","isAtoB":true,"maxSpeed":25.0,"acceleration":0.5,"braking":1.0,"vehicles":[{"id":"unit","stock":"railcar","length":18.0,"powered":true,"axles":[{"offset":2.0,"bogie":0},{"offset":4.4,"bogie":0},{"offset":13.6,"bogie":1},{"offset":16.0,"bogie":1}]}]}');
INSERT INTO public.trains VALUES (8874486753487268051, 'coaster', '{"id":"coaster","isAtoB":true,"maxSpeed":25.0,"acceleration":6.0,"braking":8.0,"vehicles":[{"id":"tub","length":3.0,"powered":true,"axles":[{"offset":0.5},{"offset":2.5}]}]}');
ALTER TABLE ONLY public._sqlx_migrations
    ADD CONSTRAINT _sqlx_migrations_pkey PRIMARY KEY (version);
ALTER TABLE ONLY public.bans
    ADD CONSTRAINT bans_pkey PRIMARY KEY (layout, member);
ALTER TABLE ONLY public.car_motions
    ADD CONSTRAINT car_motions_pkey PRIMARY KEY (generation, id);
ALTER TABLE ONLY public.cars
    ADD CONSTRAINT cars_pkey PRIMARY KEY (generation, id);
ALTER TABLE ONLY public.clubs
    ADD CONSTRAINT clubs_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.clubs
    ADD CONSTRAINT clubs_token_hash_key UNIQUE (token_hash);
ALTER TABLE ONLY public.devices
    ADD CONSTRAINT devices_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.devices
    ADD CONSTRAINT devices_token_hash_key UNIQUE (token_hash);
ALTER TABLE ONLY public.document_parts
    ADD CONSTRAINT document_parts_pkey PRIMARY KEY (generation, id);
ALTER TABLE ONLY public.fields
    ADD CONSTRAINT fields_pkey PRIMARY KEY (generation, id);
ALTER TABLE ONLY public.generations
    ADD CONSTRAINT generations_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.history
    ADD CONSTRAINT history_pkey PRIMARY KEY (layout, sequence);
ALTER TABLE ONLY public.invitations
    ADD CONSTRAINT invitations_pkey PRIMARY KEY (layout, id);
ALTER TABLE ONLY public.invitations
    ADD CONSTRAINT invitations_secret_hash_key UNIQUE (secret_hash);
ALTER TABLE ONLY public.journal
    ADD CONSTRAINT journal_pkey PRIMARY KEY (generation, id);
ALTER TABLE ONLY public.layouts
    ADD CONSTRAINT layouts_generation_key UNIQUE (generation);
ALTER TABLE ONLY public.layouts
    ADD CONSTRAINT layouts_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.members
    ADD CONSTRAINT members_pkey PRIMARY KEY (layout, id);
ALTER TABLE ONLY public.members
    ADD CONSTRAINT members_token_hash_key UNIQUE (token_hash);
ALTER TABLE ONLY public.motions
    ADD CONSTRAINT motions_pkey PRIMARY KEY (generation, id);
ALTER TABLE ONLY public.nodes
    ADD CONSTRAINT nodes_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.pairings
    ADD CONSTRAINT pairings_code_hash_key UNIQUE (code_hash);
ALTER TABLE ONLY public.pairings
    ADD CONSTRAINT pairings_pkey PRIMARY KEY (layout, id);
ALTER TABLE ONLY public.part_lists
    ADD CONSTRAINT part_lists_pkey PRIMARY KEY (generation);
ALTER TABLE ONLY public.pieces
    ADD CONSTRAINT pieces_pkey PRIMARY KEY (generation, id);
ALTER TABLE ONLY public.receipts
    ADD CONSTRAINT receipts_pkey PRIMARY KEY (layout, sequence);
ALTER TABLE ONLY public.roads
    ADD CONSTRAINT roads_pkey PRIMARY KEY (generation, id);
ALTER TABLE ONLY public.save_points
    ADD CONSTRAINT save_points_generation_key UNIQUE (generation);
ALTER TABLE ONLY public.save_points
    ADD CONSTRAINT save_points_pkey PRIMARY KEY (layout, id);
ALTER TABLE ONLY public.scenery
    ADD CONSTRAINT scenery_pkey PRIMARY KEY (generation, id);
ALTER TABLE ONLY public.settings
    ADD CONSTRAINT settings_pkey PRIMARY KEY (name);
ALTER TABLE ONLY public.trains
    ADD CONSTRAINT trains_pkey PRIMARY KEY (generation, id);
CREATE INDEX devices_by_parent ON public.devices USING btree (parent_hash);
CREATE INDEX generations_by_expiry ON public.generations USING btree (expires) WHERE (expires IS NOT NULL);
CREATE INDEX generations_by_layout ON public.generations USING btree (layout);
CREATE INDEX history_by_member ON public.history USING btree (layout, member, topic, sequence);
CREATE INDEX history_by_topic ON public.history USING btree (layout, topic, sequence);
CREATE INDEX layouts_by_club ON public.layouts USING btree (club) WHERE (club IS NOT NULL);
CREATE INDEX layouts_by_node ON public.layouts USING btree (node);
ALTER TABLE ONLY public.bans
    ADD CONSTRAINT bans_layout_fkey FOREIGN KEY (layout) REFERENCES public.layouts(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.invitations
    ADD CONSTRAINT invitations_layout_fkey FOREIGN KEY (layout) REFERENCES public.layouts(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.layouts
    ADD CONSTRAINT layouts_club_fkey FOREIGN KEY (club) REFERENCES public.clubs(id);
ALTER TABLE ONLY public.layouts
    ADD CONSTRAINT layouts_generation_fkey FOREIGN KEY (generation) REFERENCES public.generations(id);
ALTER TABLE ONLY public.layouts
    ADD CONSTRAINT layouts_node_fkey FOREIGN KEY (node) REFERENCES public.nodes(id) ON DELETE SET NULL;
ALTER TABLE ONLY public.members
    ADD CONSTRAINT members_layout_fkey FOREIGN KEY (layout) REFERENCES public.layouts(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.pairings
    ADD CONSTRAINT pairings_layout_fkey FOREIGN KEY (layout) REFERENCES public.layouts(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.save_points
    ADD CONSTRAINT save_points_generation_fkey FOREIGN KEY (generation) REFERENCES public.generations(id);
ALTER TABLE ONLY public.save_points
    ADD CONSTRAINT save_points_layout_fkey FOREIGN KEY (layout) REFERENCES public.layouts(id) ON DELETE CASCADE;
