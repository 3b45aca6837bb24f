/* Generated from catalog/ by `python3 -m catalog`. Do not edit. */

static const struct implementer implementers[] = {
	{63,1}, {65,14}, {66,18}, {67,27}, {70,34}, {72,42}, {78,52}, {80,59}, {81,73}, {83,82},
	{86,90}, {97,98}, {109,104}, {192,114},
};

static const struct pmk_core cores[] = {
	{63,PMK_CORE_PMU_V3,58,1042,121,129}, {65,PMK_CORE_PMU_V6,0,2818,141,154},
	{65,PMK_CORE_PMU_V6,3,2870,170,182}, {65,PMK_CORE_PMU_V6,0,2902,210,0},
	{65,PMK_CORE_PMU_V6,4,2934,222,235}, {65,PMK_CORE_PMU_V1,15,3077,264,274},
	{65,PMK_CORE_PMU_V2,23,3079,288,298}, {65,PMK_CORE_PMU_V1,36,3080,312,322},
	{65,PMK_CORE_PMU_V1,37,3081,336,346}, {65,PMK_CORE_PMU_V2,11,3085,360,371},
	{65,PMK_CORE_PMU_V2,11,3086,386,397}, {65,PMK_CORE_PMU_V2,10,3087,412,423},
	{65,PMK_CORE_PMU_V1,38,3092,438,448}, {65,PMK_CORE_PMU_V1,39,3093,462,472},
	{65,PMK_CORE_PMU_V1,41,3095,486,496}, {65,PMK_CORE_PMU_V1,42,3096,510,520},
	{65,PMK_CORE_PMU_V3,12,3329,534,545}, {65,PMK_CORE_PMU_V3,13,3330,560,571},
	{65,PMK_CORE_PMU_V3,18,3331,586,597}, {65,PMK_CORE_PMU_V3,14,3332,612,623},
	{65,PMK_CORE_PMU_V3,19,3333,638,649}, {65,PMK_CORE_PMU_V3,21,3334,664,675},
	{65,PMK_CORE_PMU_V3,20,3335,690,701}, {65,PMK_CORE_PMU_V3,26,3336,716,727},
	{65,PMK_CORE_PMU_V3,29,3337,742,753}, {65,PMK_CORE_PMU_V3,30,3338,768,779},
	{65,PMK_CORE_PMU_V3,31,3339,794,805}, {65,PMK_CORE_PMU_V3,51,3340,820,832},
	{65,PMK_CORE_PMU_V3,33,3341,848,859}, {65,PMK_CORE_PMU_V3,32,3342,874,887},
	{65,PMK_CORE_PMU_V3,40,3347,904,915}, {65,PMK_CORE_PMU_V3,43,3349,930,941},
	{65,PMK_CORE_PMU_V3,40,3350,956,0}, {65,PMK_CORE_PMU_V3,54,3392,968,980},
	{65,PMK_CORE_PMU_V3,34,3393,996,1007}, {65,PMK_CORE_PMU_V3,34,3394,1022,1035},
	{65,PMK_CORE_PMU_V3,22,3395,1052,1065}, {65,PMK_CORE_PMU_V3,44,3396,1082,1092},
	{65,PMK_CORE_PMU_V3,16,3398,1106,1118}, {65,PMK_CORE_PMU_V3,24,3399,1134,1146},
	{65,PMK_CORE_PMU_V3,46,3400,1162,1172}, {65,PMK_CORE_PMU_V3,52,3401,1186,1198},
	{65,PMK_CORE_PMU_V3,50,3402,1214,1226}, {65,PMK_CORE_PMU_V3,35,3403,1242,1254},
	{65,PMK_CORE_PMU_V3,45,3404,1270,1281}, {65,PMK_CORE_PMU_V3,25,3405,1296,1308},
	{65,PMK_CORE_PMU_V3,47,3406,1324,1334}, {65,PMK_CORE_PMU_V3,55,3407,1348,1360},
	{65,PMK_CORE_PMU_V3,17,3456,1376,1388}, {65,PMK_CORE_PMU_V3,27,3457,1404,1416},
	{65,PMK_CORE_PMU_V3,48,3458,1432,1442}, {65,PMK_CORE_PMU_V3,57,3459,1456,1470},
	{65,PMK_CORE_PMU_V3,56,3460,1488,1500}, {65,PMK_CORE_PMU_V3,49,3461,1516,1528},
	{65,PMK_CORE_PMU_V3,28,3463,1544,1556}, {65,PMK_CORE_PMU_V3,17,3464,1572,1586},
	{65,PMK_CORE_PMU_V3,27,3465,1604,1618}, {65,PMK_CORE_PMU_V3,5,3466,1636,1644},
	{65,PMK_CORE_PMU_V3,7,3467,1656,1663}, {65,PMK_CORE_PMU_V3,8,3468,1674,1683},
	{65,PMK_CORE_PMU_V3,53,3470,1696,1708}, {65,PMK_CORE_PMU_V3,6,3472,1724,1735},
	{66,PMK_CORE_PMU_V2,0,15,1750,1761}, {66,PMK_CORE_PMU_V3,18,256,1777,1788},
	{66,PMK_CORE_PMU_V3,0,1302,1804,1811}, {67,PMK_CORE_PMU_V3,0,160,1823,1832},
	{67,PMK_CORE_PMU_V3,0,161,1847,0}, {67,PMK_CORE_PMU_V3,0,162,1861,0},
	{67,PMK_CORE_PMU_V3,0,163,1875,0}, {67,PMK_CORE_PMU_V3,0,175,1889,1899},
	{67,PMK_CORE_PMU_V3,0,176,1915,0}, {67,PMK_CORE_PMU_V3,0,177,1925,0},
	{67,PMK_CORE_PMU_V3,0,178,1940,0}, {67,PMK_CORE_PMU_V3,0,179,1955,0},
	{67,PMK_CORE_PMU_V3,0,184,1970,0}, {70,PMK_CORE_PMU_V3,1,1,1980,0},
	{70,PMK_CORE_PMU_V3,0,3,1986,0}, {72,PMK_CORE_PMU_V3,0,3329,1993,0},
	{72,PMK_CORE_PMU_V3,0,3330,2006,0}, {72,PMK_CORE_PMU_V3,31,3392,2019,0},
	{72,PMK_CORE_PMU_V3,33,3393,2042,0}, {78,PMK_CORE_PMU_V3,0,0,2065,2072},
	{78,PMK_CORE_PMU_V3,0,3,2109,2118}, {78,PMK_CORE_PMU_V3,0,4,2141,2148},
	{78,PMK_CORE_PMU_V3,0,16,2185,0}, {80,PMK_CORE_PMU_V3,0,0,2193,2200},
	{81,PMK_CORE_PMU_V3,0,1,2212,2218}, {81,PMK_CORE_PMU_V1,0,15,2229,2238},
	{81,PMK_CORE_PMU_V1,0,45,2252,2264}, {81,PMK_CORE_PMU_V2,0,77,2281,0},
	{81,PMK_CORE_PMU_V2,0,111,2291,2297}, {81,PMK_CORE_PMU_V3,0,513,2308,0},
	{81,PMK_CORE_PMU_V3,0,517,2313,0}, {81,PMK_CORE_PMU_V3,0,529,2323,0},
	{81,PMK_CORE_PMU_V3,0,2048,2335,0}, {81,PMK_CORE_PMU_V3,18,2049,2349,0},
	{81,PMK_CORE_PMU_V3,30,2050,2365,0}, {81,PMK_CORE_PMU_V3,19,2051,2379,0},
	{81,PMK_CORE_PMU_V3,31,2052,2395,0}, {81,PMK_CORE_PMU_V3,19,2053,2409,0},
	{81,PMK_CORE_PMU_V3,0,3072,2425,0}, {81,PMK_CORE_PMU_V3,0,3073,2432,0},
	{83,PMK_CORE_PMU_V3,0,1,2440,2450}, {83,PMK_CORE_PMU_V3,0,2,2487,2497},
	{83,PMK_CORE_PMU_V3,0,3,2517,0}, {83,PMK_CORE_PMU_V3,0,4,2527,2537},
	{86,PMK_CORE_PMU_V1,0,1409,2557,2561}, {86,PMK_CORE_PMU_V1,0,1412,2574,0},
	{97,PMK_CORE_PMU_OWN,0,32,2582,0}, {97,PMK_CORE_PMU_OWN,0,33,2597,0},
	{97,PMK_CORE_PMU_OWN,0,34,2613,2627}, {97,PMK_CORE_PMU_OWN,0,35,2642,2657},
	{97,PMK_CORE_PMU_OWN,0,36,2673,0}, {97,PMK_CORE_PMU_OWN,0,37,2691,0},
	{97,PMK_CORE_PMU_OWN,0,40,2710,0}, {97,PMK_CORE_PMU_OWN,0,41,2728,0},
	{97,PMK_CORE_PMU_OWN,0,48,2747,0}, {97,PMK_CORE_PMU_OWN,0,49,2762,0},
	{97,PMK_CORE_PMU_OWN,0,50,2778,2792}, {97,PMK_CORE_PMU_OWN,0,51,2807,2822},
	{97,PMK_CORE_PMU_OWN,0,52,2838,0}, {97,PMK_CORE_PMU_OWN,0,53,2856,0},
	{97,PMK_CORE_PMU_OWN,0,56,2875,0}, {97,PMK_CORE_PMU_OWN,0,57,2893,0},
	{109,PMK_CORE_PMU_V3,52,3401,2912,0}, {192,PMK_CORE_PMU_V3,2,2755,2929,0},
	{192,PMK_CORE_PMU_V3,0,2756,2939,0},
};

static const char text[] =
	"\0"
	"Arm Research\0"
	"Arm\0"
	"Broadcom\0"
	"Cavium\0"
	"Fujitsu\0"
	"HiSilicon\0"
	"NVIDIA\0"
	"Applied Micro\0"
	"Qualcomm\0"
	"Samsung\0"
	"Marvell\0"
	"Apple\0"
	"Microsoft\0"
	"Ampere\0"
	"Rainier\0"
	"arm,rainier\0"
	"ARM11 MPCore\0"
	"arm,arm11mpcore\0"
	"ARM1136JF-S\0"
	"arm,arm1136 arm,arm1136jf-s\0"
	"ARM1156T2-S\0"
	"ARM1176JZF-S\0"
	"arm,arm1176 arm,arm1176jzf-s\0"
	"Cortex-A5\0"
	"arm,cortex-a5\0"
	"Cortex-A7\0"
	"arm,cortex-a7\0"
	"Cortex-A8\0"
	"arm,cortex-a8\0"
	"Cortex-A9\0"
	"arm,cortex-a9\0"
	"Cortex-A12\0"
	"arm,cortex-a12\0"
	"Cortex-A17\0"
	"arm,cortex-a17\0"
	"Cortex-A15\0"
	"arm,cortex-a15\0"
	"Cortex-R4\0"
	"arm,cortex-r4\0"
	"Cortex-R5\0"
	"arm,cortex-r5\0"
	"Cortex-R7\0"
	"arm,cortex-r7\0"
	"Cortex-R8\0"
	"arm,cortex-r8\0"
	"Cortex-A32\0"
	"arm,cortex-a32\0"
	"Cortex-A34\0"
	"arm,cortex-a34\0"
	"Cortex-A53\0"
	"arm,cortex-a53\0"
	"Cortex-A35\0"
	"arm,cortex-a35\0"
	"Cortex-A55\0"
	"arm,cortex-a55\0"
	"Cortex-A65\0"
	"arm,cortex-a65\0"
	"Cortex-A57\0"
	"arm,cortex-a57\0"
	"Cortex-A72\0"
	"arm,cortex-a72\0"
	"Cortex-A73\0"
	"arm,cortex-a73\0"
	"Cortex-A75\0"
	"arm,cortex-a75\0"
	"Cortex-A76\0"
	"arm,cortex-a76\0"
	"Neoverse N1\0"
	"arm,neoverse-n1\0"
	"Cortex-A77\0"
	"arm,cortex-a77\0"
	"Cortex-A76AE\0"
	"arm,cortex-a76ae\0"
	"Cortex-R52\0"
	"arm,cortex-r52\0"
	"Cortex-R82\0"
	"arm,cortex-r82\0"
	"Cortex-R52+\0"
	"Neoverse V1\0"
	"arm,neoverse-v1\0"
	"Cortex-A78\0"
	"arm,cortex-a78\0"
	"Cortex-A78AE\0"
	"arm,cortex-a78ae\0"
	"Cortex-A65AE\0"
	"arm,cortex-a65ae\0"
	"Cortex-X1\0"
	"arm,cortex-x1\0"
	"Cortex-A510\0"
	"arm,cortex-a510\0"
	"Cortex-A710\0"
	"arm,cortex-a710\0"
	"Cortex-X2\0"
	"arm,cortex-x2\0"
	"Neoverse N2\0"
	"arm,neoverse-n2\0"
	"Neoverse E1\0"
	"arm,neoverse-e1\0"
	"Cortex-A78C\0"
	"arm,cortex-a78c\0"
	"Cortex-X1C\0"
	"arm,cortex-x1c\0"
	"Cortex-A715\0"
	"arm,cortex-a715\0"
	"Cortex-X3\0"
	"arm,cortex-x3\0"
	"Neoverse V2\0"
	"arm,neoverse-v2\0"
	"Cortex-A520\0"
	"arm,cortex-a520\0"
	"Cortex-A720\0"
	"arm,cortex-a720\0"
	"Cortex-X4\0"
	"arm,cortex-x4\0"
	"Neoverse V3AE\0"
	"arm,neoverse-v3ae\0"
	"Neoverse V3\0"
	"arm,neoverse-v3\0"
	"Cortex-X925\0"
	"arm,cortex-x925\0"
	"Cortex-A725\0"
	"arm,cortex-a725\0"
	"Cortex-A520AE\0"
	"arm,cortex-a520ae\0"
	"Cortex-A720AE\0"
	"arm,cortex-a720ae\0"
	"C1-Nano\0"
	"arm,c1-nano\0"
	"C1-Pro\0"
	"arm,c1-pro\0"
	"C1-Ultra\0"
	"arm,c1-ultra\0"
	"Neoverse N3\0"
	"arm,neoverse-n3\0"
	"C1-Premium\0"
	"arm,c1-premium\0"
	"Brahma-B15\0"
	"brcm,brahma-b15\0"
	"Brahma-B53\0"
	"brcm,brahma-b53\0"
	"Vulcan\0"
	"brcm,vulcan\0"
	"ThunderX\0"
	"cavium,thunder\0"
	"ThunderX 88XX\0"
	"ThunderX 81XX\0"
	"ThunderX 83XX\0"
	"ThunderX2\0"
	"cavium,thunder2\0"
	"OcteonTX2\0"
	"OcteonTX2 98XX\0"
	"OcteonTX2 96XX\0"
	"OcteonTX2 95XX\0"
	"ThunderX3\0"
	"A64FX\0"
	"MONAKA\0"
	"TaiShan v110\0"
	"TaiShan v120\0"
	"Cortex-A76 (HiSilicon)\0"
	"Cortex-A77 (HiSilicon)\0"
	"Denver\0"
	"nvidia,tegra132-denver nvidia,denver\0"
	"Denver 2\0"
	"nvidia,tegra186-denver\0"
	"Carmel\0"
	"nvidia,tegra194-carmel nvidia,carmel\0"
	"Olympus\0"
	"X-Gene\0"
	"apm,potenza\0"
	"Oryon\0"
	"qcom,oryon\0"
	"Scorpion\0"
	"qcom,scorpion\0"
	"Scorpion MP\0"
	"qcom,scorpion-mp\0"
	"Krait 200\0"
	"Krait\0"
	"qcom,krait\0"
	"Kryo\0"
	"Kryo Gold\0"
	"Kryo Silver\0"
	"Kryo 2XX Gold\0"
	"Kryo 2XX Silver\0"
	"Kryo 3XX Gold\0"
	"Kryo 3XX Silver\0"
	"Kryo 4XX Gold\0"
	"Kryo 4XX Silver\0"
	"Falkor\0"
	"Saphira\0"
	"Exynos M1\0"
	"samsung,mongoose-m2 samsung,mongoose\0"
	"Exynos M3\0"
	"samsung,mongoose-m3\0"
	"Exynos M4\0"
	"Exynos M5\0"
	"samsung,mongoose-m5\0"
	"PJ4\0"
	"marvell,pj4b\0"
	"PJ4B-MP\0"
	"Icestorm (A14)\0"
	"Firestorm (A14)\0"
	"Icestorm (M1)\0"
	"apple,icestorm\0"
	"Firestorm (M1)\0"
	"apple,firestorm\0"
	"Icestorm (M1 Pro)\0"
	"Firestorm (M1 Pro)\0"
	"Icestorm (M1 Max)\0"
	"Firestorm (M1 Max)\0"
	"Blizzard (A15)\0"
	"Avalanche (A15)\0"
	"Blizzard (M2)\0"
	"apple,blizzard\0"
	"Avalanche (M2)\0"
	"apple,avalanche\0"
	"Blizzard (M2 Pro)\0"
	"Avalanche (M2 Pro)\0"
	"Blizzard (M2 Max)\0"
	"Avalanche (M2 Max)\0"
	"Azure Cobalt 100\0"
	"AmpereOne\0"
	"AmpereOne A\0";
